/** What the tools draw over the source: a class for a line, a stretch that is marked, a note, and a count. */

import { RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from "@codemirror/view";

import { spanOf } from "./places";

export interface Annotation {
  line: number;
  /** Ends the names of its classes: `line-KIND`, `stretch-KIND` and `note-KIND`. */
  kind: string;
  /** Marks the word there. */
  column?: number;
  /** Words under the line, or after it if `isAside`. */
  note?: string;
  isAside?: boolean;
  /** A letter before the note. */
  tag?: string | undefined;
  /** From 0 to 1, for the line's background. */
  heat?: number;
  /** Text in the margin. */
  count?: string;
}

function span(className: string, text: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

class Note extends WidgetType {
  constructor(private readonly annotation: Annotation) {
    super();
  }

  toDOM(): HTMLElement {
    const { kind, note = "", isAside, tag } = this.annotation;
    const element = span(`${isAside ? "aside" : "note"} note-${kind}`, "");
    element.append(...(tag ? [span(`tag ${kind}`, tag)] : []), note.replaceAll("`", ""));
    return element;
  }
}

class Count extends GutterMarker {
  constructor(private readonly text: string) {
    super();
  }

  override toDOM(): Node {
    return span("count", this.text);
  }
}

function drawn(doc: Text, annotations: readonly Annotation[]) {
  const placed = annotations.filter(({ line }) => line >= 1 && line <= doc.lines);
  const decorations = placed.flatMap((annotation, order) => {
    const { kind, column, note, isAside, heat } = annotation;
    const line = doc.line(annotation.line);
    const attributes = heat === undefined ? {} : { style: `--heat: ${heat}` };
    const parts = [Decoration.line({ class: `line-${kind}`, attributes }).range(line.from)];
    const { from, to } = spanOf(doc, { line: annotation.line, column: column ?? 0 });
    if (column && from < to) parts.push(Decoration.mark({ class: `stretch-${kind}` }).range(from, to));
    const widget = { widget: new Note(annotation), block: !isAside, side: order + 1 };
    return note ? [...parts, Decoration.widget(widget).range(line.to)] : parts;
  });
  const counts = placed.flatMap(({ line, count }) => (count ? new Count(count).range(doc.line(line).from) : []));
  return { decorations: Decoration.set(decorations, true), counts: RangeSet.of(counts, true) };
}

export const setAnnotations = StateEffect.define<readonly Annotation[]>();

/** They are of one version of the text, so any change clears them. */
const field = StateField.define({
  create: ({ doc }) => drawn(doc, []),
  update(value, { effects, docChanged, newDoc }) {
    const given = effects.find((effect) => effect.is(setAnnotations));
    return given || docChanged ? drawn(newDoc, given?.value ?? []) : value;
  },
  provide: (it) => EditorView.decorations.from(it, ({ decorations }) => decorations),
});

export const annotations = [field, gutter({ class: "counts", markers: ({ state }) => state.field(field).counts })];
