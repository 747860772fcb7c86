import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Problem } from "../engine/protocol";
import { breakpointsIn, moveBreakpoints, toggleBreakpoint } from "../state/breakpoints";
import { revealed } from "../state/documents";
import { origin, setText } from "../state/workspace";
import { type Annotation, setAnnotations } from "./annotations";
import { breakpointLines, breakpointMargin, setBreakpoints } from "./breakpoints";
import { spanOf } from "./places";
import { type Document, stateOf } from "./setup";

interface Props {
  document: Document;
  /** Those of this very text; or nothing while it is being compiled, when the old marks stay. */
  problems: readonly Problem[] | undefined;
  annotations: readonly Annotation[];
}

function diagnostics(doc: Text, file: string, problems: readonly Problem[]): Diagnostic[] {
  return problems.flatMap(({ severity, message, help, marks }) => {
    const whole = (help ? `${message}\n${help}` : message).replace(/`([^`]+)`/g, "‘$1’");
    return marks.flatMap((mark, index): Diagnostic | [] => {
      if (mark.file !== file) return [];
      return {
        ...spanOf(doc, mark),
        ...(index ? { severity: "hint", message: mark.label } : { severity, message: whole }),
      };
    });
  });
}

/** The cursor and the history of each file of each project, which last for the visit. */
const states = new Map<string, EditorState>();

/** Whether the editor is being given a text that the project has already. */
let isOwnChange = false;

function freshState(document: Document): EditorState {
  const { name } = document;
  return stateOf(document, [
    breakpointMargin((line) => toggleBreakpoint(name, line)),
    EditorView.updateListener.of(({ docChanged, startState, state }) => {
      if (!docChanged) return;
      if (!isOwnChange) setText(name, state.doc.toString());
      moveBreakpoints(name, breakpointLines(startState), breakpointLines(state));
    }),
  ]);
}

/** Shows one file at a time. */
export function Editor({ document, problems, annotations }: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const { name, text } = document;
  const lines = breakpointsIn(name);
  const wanted = revealed.value;

  useLayoutEffect(() => {
    const key = `${origin.value.key}/${name}`;
    const state = states.get(key) ?? freshState(document);
    const editor = new EditorView({ state, parent: parent.current as HTMLElement });
    view.current = editor;
    return () => {
      states.set(key, editor.state);
      editor.destroy();
    };
  }, [name]);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === text) return;
    isOwnChange = true;
    view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    isOwnChange = false;
  }, [name, text]);

  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state && problems) view.current?.dispatch(setDiagnostics(state, diagnostics(state.doc, name, problems)));
  }, [name, problems]);

  useLayoutEffect(() => view.current?.dispatch({ effects: setAnnotations.of(annotations) }), [name, annotations]);
  useLayoutEffect(() => view.current?.dispatch({ effects: setBreakpoints.of(lines) }), [name, lines.join()]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || wanted?.place.file !== name) return;
    const { from } = spanOf(editor.state.doc, wanted.place);
    if (wanted.how === "focus") {
      editor.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
      editor.focus();
      return;
    }
    // Only the editor scrolls: on a narrow screen the page stays at the button that was pressed.
    const { top, bottom } = editor.lineBlockAt(from);
    const { scrollTop, clientHeight } = editor.scrollDOM;
    if (wanted.how === "top") editor.scrollDOM.scrollTop = top;
    else if (top < scrollTop || bottom + 48 > scrollTop + clientHeight)
      editor.scrollDOM.scrollTop = top - clientHeight / 3;
  }, [name, wanted]);

  return <div class="editor" ref={parent} />;
}
