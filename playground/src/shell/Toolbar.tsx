import { Download, RotateCcw, Send, Square } from "lucide-preact";
import type { JSX } from "preact";

import { analysed } from "../state/analysis";
import { complain, tell } from "../state/notices";
import { active, stop } from "../state/runs";
import { start } from "../state/start";
import { submit } from "../state/verdict";
import { origin, project, reset, setTitle, signature } from "../state/workspace";
import { Button } from "../ui/Button";
import { offer, pack } from "../work/archive";
import { plainName } from "../work/project";
import { OpenButton } from "./Opening";
import { Share } from "./Share";
import { TOOLS } from "./tools";

const KEYS: Record<string, string> = { run: " (Ctrl+Enter)", check: " (Ctrl+Shift+Enter)" };

async function download(): Promise<void> {
  await analysed();
  const { title, job } = project.value;
  offer(`${plainName(title).toLowerCase()}.zip`, pack(project.value, signature.value));
  tell(`Unpack it, and \`spirloom run ${job}\` gives the same bits.`);
}

export function Toolbar(): JSX.Element {
  const { original, puzzle } = origin.value;
  const { title } = project.value;
  return (
    <div class="toolbar">
      <h1>
        {original ? (
          title
        ) : (
          <input
            type="text"
            aria-label="Title"
            value={title}
            maxLength={100}
            onInput={({ currentTarget }) => setTitle(currentTarget.value)}
          />
        )}
      </h1>
      <div class="tools" role="group" aria-label="Tools">
        {puzzle && <Button label="Submit" icon={Send} look="primary" onClick={() => void submit(puzzle)} />}
        {TOOLS.map(({ tool, verb, icon, purpose }) => (
          <Button
            key={tool}
            label={verb}
            icon={icon}
            hint={purpose + (KEYS[tool] ?? "")}
            onClick={() => void start(tool)}
            {...(tool === "run" && !puzzle && { look: "primary" })}
          />
        ))}
        <Button label="Stop" icon={Square} look="danger" isOff={!active.value} onClick={stop} />
      </div>
      <div class="files" role="group" aria-label="Files">
        {original && (
          <Button
            label="Reset"
            icon={RotateCcw}
            shows="wide"
            look="quiet"
            hint="Go back to the original"
            onClick={reset}
          />
        )}
        <OpenButton shows="wide" />
        <Share />
        <Button
          label="Download"
          icon={Download}
          shows="wide"
          look="quiet"
          hint="Download a job for the spirloom command"
          onClick={() => void download().catch(complain)}
        />
      </div>
    </div>
  );
}
