import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { SourcePane } from "../editor/SourcePane";
import { InputsPane } from "../form/InputsPane";
import { GuidePane } from "../guide/GuidePane";
import { Trial } from "../guide/Trial";
import { start } from "../state/start";
import { origin } from "../state/workspace";
import { Splitter } from "../ui/Splitter";
import { OutputPane } from "./OutputPane";
import { Toolbar } from "./Toolbar";

function runOnKey(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  void start(event.shiftKey ? "check" : "run");
}

export function Workspace(): JSX.Element {
  const { lesson, puzzle, key } = origin.value;
  const isGuided = Boolean(lesson ?? puzzle);
  useEffect(() => {
    addEventListener("keydown", runOnKey);
    return () => removeEventListener("keydown", runOnKey);
  }, []);
  return (
    <main class="workspace">
      <Toolbar />
      <div class={`panes ${isGuided ? "guided" : ""}`}>
        {isGuided && <GuidePane />}
        {isGuided && <Splitter name="guide-width" label="Width of the text" direction="vertical" initial={26} />}
        <div class="bench">
          <div class={`desk ${puzzle ? "alone" : ""}`}>
            <SourcePane />
            {!puzzle && (
              <Splitter name="source-height" label="Height of the editor" direction="horizontal" initial={57} />
            )}
            {puzzle ? <Trial /> : <InputsPane key={key} />}
          </div>
          <Splitter name="desk-width" label="Width of the editor" direction="vertical" initial={56} />
          <OutputPane key={key} />
        </div>
      </div>
    </main>
  );
}
