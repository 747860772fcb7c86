import { RotateCcw, X } from "lucide-preact";
import type { JSX } from "preact";

import { ProblemCard } from "../findings/ProblemCard";
import { Problems } from "../findings/Problems";
import { Printed } from "../results/Results";
import { breakpoints, setCondition, toggleBreakpoint } from "../state/breakpoints";
import { debug, type Session } from "../state/debugging";
import { active, isStale, problemsOf, type Result, shownTab } from "../state/runs";
import { Button } from "../ui/Button";
import { Field } from "../ui/fields";
import { Banner, Words } from "../ui/messages";
import { capitalised, grouped } from "../ui/words";
import { Controls } from "./Controls";
import { Group, Shared } from "./Group";
import { Variables } from "./Variables";

function Breakpoints(): JSX.Element | null {
  if (breakpoints.value.length === 0) return null;
  return (
    <article class="card points" aria-label="Breakpoints">
      <header>
        <h3>Breakpoints</h3>
      </header>
      {breakpoints.value.map((point) => (
        <div key={`${point.file}:${point.line}`}>
          <Field
            label={`Line ${point.line}, if`}
            size="long"
            placeholder="always"
            value={point.condition}
            onInput={(condition) => setCondition(point, condition)}
          />
          <Button
            label={`Remove the breakpoint on line ${point.line}`}
            icon={X}
            shows="icon"
            look="quiet"
            onClick={() => toggleBreakpoint(point.file, point.line)}
          />
        </div>
      ))}
    </article>
  );
}

export function Debugger({ session }: { session: Session }): JSX.Element {
  const { stop, isMoving, project } = session;
  const place = stop.calls[stop.level];
  const running = stop.items.filter((item) => item.is_active).length;
  return (
    <>
      <div class="helm">
        <Controls isMoving={isMoving} />
        <p role="status">
          {isMoving ? (
            "Running…"
          ) : (
            <>
              <strong>
                <Words text={stop.reason} />
              </strong>
              {place && (
                <Words
                  text={` Line ${place.place.line} of \`${place.name}\`, with ${grouped(running)} of ${grouped(stop.items.length)} work-items.`}
                />
              )}
            </>
          )}
        </p>
      </div>
      {isStale(project) && (
        <Banner tone="info">The kernel or its inputs have changed. Start again to debug them as they are now.</Banner>
      )}
      {stop.refusals.map((refusal) => (
        <Banner key={refusal} tone="warning">
          <Words text={capitalised(refusal)} />
        </Banner>
      ))}
      {stop.fault && <ProblemCard problem={{ ...stop.fault, work_items: [] }} files={project.files} isBrief />}
      <Group session={session} />
      <Variables session={session} />
      {stop.local_memory.map((memory, index) => (
        <Shared key={index} memory={memory} session={session} />
      ))}
      <Breakpoints />
      <Printed text={active.value?.printed.value ?? ""} />
    </>
  );
}

/** What is left when the session is over. */
export function Ended({ result }: { result: Result }): JSX.Element {
  const { ending } = result;
  const isComplete = !ending.was_stopped && !ending.error && !ending.fault;
  return (
    <>
      <Banner tone={isComplete && problemsOf(ending).length === 0 ? "good" : "info"}>
        {isComplete ? "Every work-item has finished." : "The debugger has stopped."}
        <div class="actions">
          <Button label="Start again" icon={RotateCcw} onClick={() => void debug()} />
          {isComplete && <Button label="See the results" onClick={() => (shownTab.value = "run")} />}
        </div>
      </Banner>
      <Problems result={{ ...result, ending: { ...ending, was_stopped: false } }} />
      <Printed text={result.printed} />
    </>
  );
}
