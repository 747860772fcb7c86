/** The state in which the editor holds one file. */

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import * as view from "@codemirror/view";

import { annotations } from "./annotations";
import { highlighter, languageOf } from "./language";
import { wrapping } from "./wrapping";

export interface Document {
  name: string;
  text: string;
  isReadOnly: boolean;
}

const COMMON: Extension = [
  annotations,
  history(),
  view.drawSelection(),
  view.highlightSpecialChars(),
  view.highlightActiveLine(),
  view.highlightActiveLineGutter(),
  wrapping,
  EditorState.allowMultipleSelections.of(true),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ icons: false, activateOnTypingDelay: 200 }),
  highlightSelectionMatches(),
  syntaxHighlighting(highlighter),
  view.keymap.of([
    ...closeBracketsKeymap,
    // The page runs the kernel on that key.
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...searchKeymap,
    ...historyKeymap,
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
];

export function stateOf({ name, text, isReadOnly }: Document, own: Extension): EditorState {
  const described = view.EditorView.contentAttributes.of({ "aria-label": name, "aria-describedby": "editor-keys" });
  const extensions = [own, COMMON, languageOf(name), described, EditorState.readOnly.of(isReadOnly)];
  return EditorState.create({ doc: text, extensions });
}
