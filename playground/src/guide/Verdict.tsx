import { ArrowRight, Bug, CircleDashed, Flame, Send, Trophy } from "lucide-preact";
import type { JSX } from "preact";

import { Problems } from "../findings/Problems";
import { isMissedBound } from "../findings/wording";
import { puzzles } from "../puzzles";
import { measured } from "../puzzles/counts";
import { MODULE, type Puzzle } from "../puzzles/puzzle";
import { Buffers, Printed } from "../results/Results";
import { problemsOf } from "../state/runs";
import { start } from "../state/start";
import { submit, type Verdict as Judged, verdict } from "../state/verdict";
import { project } from "../state/workspace";
import { Button } from "../ui/Button";
import { Banner, Empty, ToneIcon } from "../ui/messages";
import { counted, range } from "../ui/words";

function Rounds({ puzzle, judged: { passed, last } }: { puzzle: Puzzle; judged: Judged }): JSX.Element {
  return (
    <ol class="rounds" aria-label="Rounds">
      {range(puzzle.rounds).map((round) => {
        const tone = round < passed ? "good" : round === passed && !last.ending.was_stopped ? "error" : undefined;
        return (
          <li key={round} class={`chip ${tone ?? ""}`}>
            {tone ? <ToneIcon tone={tone} /> : <CircleDashed role="img" aria-label="Not run" />}
            {`Round ${round + 1}`}
          </li>
        );
      })}
    </ol>
  );
}

function Solved({ puzzle, judged }: { puzzle: Puzzle; judged: Judged }): JSX.Element {
  const next = puzzles[puzzles.indexOf(puzzle) + 1];
  return (
    <Banner tone="good">
      <strong>Solved.</strong> Right in {counted(puzzle.rounds, "round")} of random inputs, with no findings.
      {judged.last.ending.counts.map(({ name, value }) => (
        <p key={name} class="faint">
          {measured(name, value)} in the last round
        </p>
      ))}
      <div class="actions">
        <a class="button primary" href={next ? `#/puzzle/${next.id}` : "#/puzzles"}>
          {next ? `Next: ${next.title}` : "All the puzzles"}
          <ArrowRight aria-hidden="true" />
        </a>
      </div>
    </Banner>
  );
}

function Failed({ judged: { passed, last } }: { judged: Judged }): JSX.Element {
  if (last.ending.error)
    return (
      <Banner tone="error">
        <strong>Not yet.</strong> The kernel could not be run.
      </Banner>
    );
  return (
    <Banner tone="error">
      <strong>Not yet.</strong> Round {passed + 1} failed.
      <div class="actions">
        {problemsOf(last.ending).every(isMissedBound) ? (
          <Button label="Profile this round" icon={Flame} onClick={() => void start("profile")} />
        ) : (
          <Button label="Debug this round" icon={Bug} onClick={() => void start("debug")} />
        )}
      </div>
    </Banner>
  );
}

export function Verdict({ puzzle }: { puzzle: Puzzle }): JSX.Element {
  const judged = verdict.value;
  if (!judged) {
    return (
      <Empty icon={Trophy} title="No verdict yet">
        <p>Your kernel is judged in {counted(puzzle.rounds, "round")} of random inputs, and by the checker.</p>
        <Button label="Submit the kernel" icon={Send} onClick={() => void submit(puzzle)} />
      </Empty>
    );
  }
  const { passed, last } = judged;
  const isSolved = passed === puzzle.rounds;
  return (
    <>
      {last.project.files.get(MODULE) !== project.value.files.get(MODULE) && (
        <Banner tone="info">The kernel has changed since this verdict.</Banner>
      )}
      {isSolved ? <Solved puzzle={puzzle} judged={judged} /> : !last.ending.was_stopped && <Failed judged={judged} />}
      <Rounds puzzle={puzzle} judged={judged} />
      <Problems result={last} />
      {!isSolved && <Printed text={last.printed} />}
      {!isSolved && <Buffers result={last} />}
    </>
  );
}
