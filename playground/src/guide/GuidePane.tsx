import { ArrowLeft, ArrowRight, Lightbulb } from "lucide-preact";
import type { JSX } from "preact";

import { puzzles } from "../puzzles";
import type { Puzzle } from "../puzzles/puzzle";
import { solved } from "../state/verdict";
import { origin } from "../state/workspace";
import { ToneIcon, Words } from "../ui/messages";
import { lessons } from "../work/lessons";
import { Markdown } from "./Markdown";

function Task({ puzzle }: { puzzle: Puzzle }): JSX.Element {
  return (
    <>
      <section class="goals">
        <h3>To pass</h3>
        <ul>
          {puzzle.goals.map((goal) => (
            <li key={goal}>
              <Words text={goal} />
            </li>
          ))}
        </ul>
      </section>
      <details class="hint">
        <summary>
          <Lightbulb aria-hidden="true" /> Hint
        </summary>
        <Markdown text={puzzle.hint} />
      </details>
    </>
  );
}

/** The text of the lesson or the puzzle that is open. */
export function GuidePane(): JSX.Element {
  const { lesson, puzzle, key } = origin.value;
  const [kind, noun, list] = puzzle ? ["puzzle", "Puzzle", puzzles] : ["lesson", "Lesson", lessons];
  const index = list.findIndex(({ id }) => id === (puzzle ?? lesson)?.id);
  const [previous, next] = [list[index - 1], list[index + 1]];
  return (
    <section class="pane guide" aria-label={noun}>
      <div key={key} class="scrolls" tabIndex={0}>
        <p class="eyebrow">
          {`${noun} ${index + 1} of ${list.length}`}
          {puzzle && solved.value.has(puzzle.id) && (
            <span class="chip good">
              <ToneIcon tone="good" /> Solved
            </span>
          )}
        </p>
        <h2>{list[index]?.title}</h2>
        <Markdown text={puzzle?.lesson ?? lesson?.text ?? ""} />
        {puzzle && <Task puzzle={puzzle} />}
        <nav class="neighbours" aria-label={`Other ${kind}s`}>
          {previous && (
            <a href={`#/${kind}/${previous.id}`}>
              <ArrowLeft aria-hidden="true" />
              {previous.title}
            </a>
          )}
          {next && (
            <a class="next" href={`#/${kind}/${next.id}`}>
              {next.title}
              <ArrowRight aria-hidden="true" />
            </a>
          )}
        </nav>
      </div>
    </section>
  );
}
