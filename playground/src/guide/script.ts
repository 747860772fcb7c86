/** What a transcript of the terminal's debugger does, as orders for the page's. */

import type { Command } from "../engine/debugger";

export interface Script {
  commands: Command[];
  /** The expression to show across the group. */
  across: string;
}

/** A breakpoint is reached by the place and the work-item at which the transcript shows the stop. */
const STOP = /^Breakpoint \d+,.*\nWork-item \((\d+), (\d+), (\d+)\) .* at (\S+):(\d+)$/m;

export function scriptOf(transcript: string): Script {
  const script: Script = { commands: [], across: "" };
  let level = 0;
  for (const exchange of transcript.split(/^\(spirloom\) /m).slice(1)) {
    const [, verb, rest = ""] = /^(\w+) ?(.*)/.exec(exchange) ?? [];
    const [, x, y, z, file, line] = STOP.exec(exchange) ?? [];
    if (file)
      script.commands.push({ kind: "reach", file, line: Number(line), item: [Number(x), Number(y), Number(z)] });
    else if (verb === "continue" || verb === "next" || verb === "step") script.commands.push({ kind: verb });
    else if (verb === "up") script.commands.push({ kind: "level", level: ++level });
    else if (verb === "table") script.across = rest;
  }
  return script;
}
