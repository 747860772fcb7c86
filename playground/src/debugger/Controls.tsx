import {
  ArrowDownToDot,
  ArrowUpFromDot,
  type LucideIcon,
  Pause,
  Play,
  RedoDot,
  Rewind,
  RotateCcw,
  UndoDot,
} from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import type { Motion } from "../engine/debugger";
import { command, debug } from "../state/debugging";
import { Button } from "../ui/Button";

interface Control {
  kind: Motion;
  label: string;
  icon: LucideIcon;
  key: string;
  purpose: string;
  shows: "label" | "icon";
}

const CONTROLS: readonly Control[] = [
  {
    kind: "reverse",
    label: "Run back",
    icon: Rewind,
    key: "Shift+F7",
    purpose: "Run back to the last breakpoint",
    shows: "icon",
  },
  { kind: "back", label: "Back", icon: UndoDot, key: "F7", purpose: "Go back a line", shows: "label" },
  { kind: "next", label: "Step", icon: RedoDot, key: "F10", purpose: "Run a line, over calls", shows: "label" },
  {
    kind: "step",
    label: "Step into",
    icon: ArrowDownToDot,
    key: "F11",
    purpose: "Run a line, into calls",
    shows: "icon",
  },
  {
    kind: "finish",
    label: "Step out",
    icon: ArrowUpFromDot,
    key: "Shift+F11",
    purpose: "Run until the call returns",
    shows: "icon",
  },
  { kind: "continue", label: "Continue", icon: Play, key: "F8", purpose: "Run to the next breakpoint", shows: "label" },
];

export function Controls({ isMoving }: { isMoving: boolean }): JSX.Element {
  useEffect(() => {
    const obey = (event: KeyboardEvent): void => {
      const control = CONTROLS.find(({ key }) => key === (event.shiftKey ? "Shift+" : "") + event.key);
      if (!control || event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      if (!isMoving) command({ kind: control.kind });
      else if (control.kind === "continue") command({ kind: "pause" });
    };
    addEventListener("keydown", obey);
    return () => removeEventListener("keydown", obey);
  }, [isMoving]);
  return (
    <div class="controls" role="group" aria-label="Debugger">
      {CONTROLS.map(({ kind, label, icon, key, purpose, shows }) =>
        isMoving && kind === "continue" ? (
          <Button
            key={kind}
            label="Pause"
            icon={Pause}
            look="primary"
            hint={`Pause (${key})`}
            onClick={() => command({ kind: "pause" })}
          />
        ) : (
          <Button
            key={kind}
            label={label}
            icon={icon}
            shows={shows}
            hint={`${purpose} (${key})`}
            isOff={isMoving}
            onClick={() => command({ kind })}
            {...(kind === "continue" && { look: "primary" })}
          />
        ),
      )}
      <Button label="Start again" icon={RotateCcw} shows="icon" look="quiet" onClick={() => void debug()} />
    </div>
  );
}
