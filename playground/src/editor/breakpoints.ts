/** The margin in which breakpoints are set. They keep to their lines as the text changes. */

import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type BlockInfo, type EditorView, gutter, GutterMarker, keymap, lineNumbers } from "@codemirror/view";

const dot = new (class extends GutterMarker {
  override elementClass = "has-breakpoint";
})();

/** Replaces them all, by line number. */
export const setBreakpoints = StateEffect.define<readonly number[]>();

const field = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty as RangeSet<GutterMarker>,
  update(value, { effects, changes, newDoc }) {
    const lines = effects.find((effect) => effect.is(setBreakpoints))?.value.filter((line) => line <= newDoc.lines);
    if (!lines) return value.map(changes);
    return RangeSet.of(
      lines.map((line) => dot.range(newDoc.line(line).from)),
      true,
    );
  },
});

export function breakpointLines(state: EditorState): number[] {
  const lines = new Set<number>();
  state.field(field).between(0, state.doc.length, (from) => {
    lines.add(state.doc.lineAt(from).number);
  });
  return [...lines];
}

export function breakpointMargin(toggle: (line: number) => void): Extension {
  const toggleAt = ({ state }: EditorView, offset: number): boolean => {
    toggle(state.doc.lineAt(offset).number);
    return true;
  };
  const domEventHandlers = { mousedown: (view: EditorView, line: BlockInfo) => toggleAt(view, line.from) };
  return [
    field,
    gutter({
      class: "breakpoints",
      markers: ({ state }) => state.field(field),
      renderEmptyElements: true,
      domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
  ];
}
