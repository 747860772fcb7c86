import type { JSX } from "preact";

import { TOOLS } from "../shell/tools";
import { across, debug } from "../state/debugging";
import { revealKernel } from "../state/documents";
import { start } from "../state/start";
import { chooseJob } from "../state/workspace";
import { Button } from "../ui/Button";
import { scriptOf } from "./script";

function replay(transcript: string): void {
  const script = scriptOf(transcript);
  across.value = script.across;
  void debug(script.commands);
}

/** A terminal session of the tutorial's. Each of its commands becomes a button that does the same here. */
export function Transcript({ text }: { text: string }): JSX.Element {
  const commands = [...text.matchAll(/^\$ spirloom (\w+) (\S+\.toml).*(?:\n(?!\$).*)*/gm)];
  return (
    <div class="transcript">
      {commands.map(([command, name, job = ""]) => {
        const tool = TOOLS.find((it) => it.tool === name);
        const run = (): void => {
          chooseJob(job);
          revealKernel();
          if (name === "debug") replay(command);
          else if (tool) void start(tool.tool);
        };
        return tool && <Button key={command} label={`${tool.verb} ${job}`} icon={tool.icon} onClick={run} />;
      })}
      <details>
        <summary>The same in a terminal</summary>
        <pre tabIndex={0}>{text}</pre>
      </details>
    </div>
  );
}
