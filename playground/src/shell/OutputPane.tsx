import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { Debugger, Ended } from "../debugger/Debugger";
import { Findings } from "../findings/Findings";
import { Verdict } from "../guide/Verdict";
import { Profiles } from "../profile/Profiles";
import { Results } from "../results/Results";
import { session } from "../state/debugging";
import { active, isStale, problemsOf, results, shownTab, type Tab } from "../state/runs";
import { start } from "../state/start";
import { origin } from "../state/workspace";
import { Button } from "../ui/Button";
import { Banner, Empty } from "../ui/messages";
import { Tabs } from "../ui/Tabs";
import { type ToolInfo, TOOLS } from "./tools";
import { Working } from "./Working";

const VIEWS = { run: Results, check: Findings, debug: Ended, profile: Profiles } as const;

function ToolView({ info: { tool, verb, icon, purpose } }: { info: ToolInfo }): JSX.Element | null {
  const result = results.value[tool];
  const isRunning = active.value?.tab === tool;
  if (tool === "debug" && isRunning) return session.value ? <Debugger session={session.value} /> : null;
  if (!result) {
    return isRunning ? null : (
      <Empty icon={icon} title={`${verb} the kernel`}>
        <p>{purpose}</p>
        <Button label={`${verb} now`} icon={icon} onClick={() => void start(tool)} />
      </Empty>
    );
  }
  const View = VIEWS[tool];
  return (
    <>
      {isStale(result.project) && !isRunning && (
        <Banner tone="info">The kernel or its inputs have changed since.</Banner>
      )}
      <View result={result} />
    </>
  );
}

/** What a screen reader is told when a job ends. */
function announcement(tab: Tab): string {
  const ending = tab === "verdict" || active.value ? undefined : results.value[tab]?.ending;
  if (!ending) return "";
  return ending.was_stopped ? "Stopped." : (problemsOf(ending)[0]?.message ?? "Finished, with no problems.");
}

export function OutputPane(): JSX.Element {
  const pane = useRef<HTMLElement>(null);
  const { puzzle } = origin.value;
  const [tab, activity] = [shownTab.value, active.value];
  const findings = results.value.check?.ending.findings.length;
  const tabs = TOOLS.map(({ tool, tab: name }): [Tab, ComponentChildren] => [
    tool,
    [
      name,
      tool === "check" && findings ? (
        <span key="count" class="chip error">
          {findings}
        </span>
      ) : null,
    ],
  ]);
  const info = TOOLS.find(({ tool }) => tool === tab);

  // In one column, the pane may be out of sight when a button is pressed.
  useEffect(() => {
    const top = pane.current?.getBoundingClientRect().top ?? 0;
    if (activity && (top > innerHeight - 200 || top < 0)) scrollBy({ top: top - 0.42 * innerHeight });
  }, [activity]);

  // A button may go with the view that it was in, and its place in the order of the tab key is not to go with it.
  const focused = useRef<Node>(null);
  useEffect(() => {
    if (focused.current?.isConnected !== false) return;
    focused.current = null;
    if (document.activeElement !== document.body) return;
    pane.current?.querySelector<HTMLElement>('[aria-selected="true"]')?.focus({ preventScroll: true });
  });

  return (
    <section
      ref={pane}
      class="pane output"
      aria-label="Output"
      onFocusIn={({ target }) => (focused.current = target as Node)}
    >
      <header>
        <Tabs
          label="Output"
          look="tabs"
          tabs={puzzle ? [["verdict", "Verdict"], ...tabs] : tabs}
          chosen={tab}
          onChoose={(chosen) => (shownTab.value = chosen)}
        />
      </header>
      <div
        key={tab}
        class="scrolls"
        role="tabpanel"
        aria-label={info?.tab ?? "Verdict"}
        aria-busy={activity?.tab === tab && session.value?.isMoving !== false}
      >
        {activity?.tab === tab && !session.value && <Working activity={activity} />}
        {info ? <ToolView info={info} /> : puzzle && <Verdict puzzle={puzzle} />}
      </div>
      <p class="unseen" role="status">
        {announcement(tab)}
      </p>
    </section>
  );
}
