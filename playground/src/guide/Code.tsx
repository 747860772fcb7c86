import { highlightCode } from "@lezer/highlight";
import type { ComponentChild, JSX } from "preact";

import { highlighter, openCl } from "../editor/language";

/** OpenCL C in the editor's colours. */
export function Code({ text }: { text: string }): JSX.Element {
  const parts: ComponentChild[] = [];
  highlightCode(
    text,
    openCl.parser.parse(text),
    highlighter,
    (part, classes) => parts.push(classes ? <span class={classes}>{part}</span> : part),
    () => parts.push("\n"),
  );
  return <code>{parts}</code>;
}
