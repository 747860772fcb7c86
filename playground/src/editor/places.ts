/** From the tools' lines and columns to the editor's offsets. */

import type { Text } from "@codemirror/state";

import type { Mark } from "../engine/protocol";

/** The stretch of the text that a mark means: as far as it says, or else the word at its column, or else its line. */
export function spanOf(doc: Text, mark: Pick<Mark, "line" | "column" | "end_column">): { from: number; to: number } {
  const line = doc.line(Math.min(Math.max(mark.line, 1), doc.lines));
  if (mark.column === 0) return { from: line.to - line.text.trimStart().length, to: line.to };
  if (mark.end_column !== undefined) {
    const characters = Array.from(line.text);
    const offset = (column: number): number => line.from + characters.slice(0, column - 1).join("").length;
    return { from: offset(mark.column), to: offset(mark.end_column) };
  }
  const start = new TextDecoder().decode(new TextEncoder().encode(line.text).subarray(0, mark.column - 1)).length;
  const word = /^(\w+|[-+*/%&|^<>=!]+|\S)/u.exec(line.text.slice(start))?.[0] ?? "";
  return { from: line.from + start, to: line.from + start + word.length };
}
