/** Long lines wrap, and what is carried over stands further in than the line's own start. */

import { countColumn, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const EXTRA = 4;
const MOST = 20;

const hanging = EditorView.decorations.of(({ state, viewport }) => {
  const lines = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to;) {
    const { from, to, text } = state.doc.lineAt(at);
    const indent = Math.min(MOST, countColumn(text, state.tabSize, text.length - text.trimStart().length) + EXTRA);
    lines.add(from, from, Decoration.line({ attributes: { style: `--hang: ${indent}ch` } }));
    at = to + 1;
  }
  return lines.finish();
});

export const wrapping: Extension = [EditorView.lineWrapping, hanging];
