import { Bug, Lightbulb } from "lucide-preact";
import type { JSX } from "preact";

import type { Mark, Problem } from "../engine/protocol";
import { debugAt } from "../state/debugging";
import { documents, reveal } from "../state/documents";
import { chosenProblem } from "../state/runs";
import { origin, takeJobFrom } from "../state/workspace";
import { Button } from "../ui/Button";
import { ToneIcon, Words } from "../ui/messages";
import { capitalised, counted } from "../ui/words";
import type { Files } from "../work/project";
import { Sharing } from "./Sharing";
import { reworded } from "./wording";

interface Props {
  problem: Problem;
  /** Those in which it was found. */
  files: Files | undefined;
  /** Whether to leave out its lines. */
  isBrief?: boolean;
}

/** A line of the files that were run, or of a module's own sources. */
export function sourceLine(files: Files | undefined, file: string, line: number): string {
  const text = files?.get(file) ?? documents.value.find(({ name }) => name === file)?.text;
  return typeof text === "string" ? (text.split("\n", line)[line - 1] ?? "").slice(0, 300) : "";
}

/** A line of the source, with the label of each of the problem's marks that are on it. */
function Line({ mark, problem, files }: Props & { mark: Mark }): JSX.Element {
  const show = (): void => {
    chosenProblem.value = problem;
    reveal(mark, true);
  };
  return (
    <button type="button" class="quote" title={`Show ${mark.file}:${mark.line} in the editor`} onClick={show}>
      <span class="faint">{mark.line}</span>
      <code>{sourceLine(files, mark.file, mark.line).trim()}</code>
      {problem.marks.map(
        (other, index) =>
          isOnLineOf(other, mark) &&
          other.label && (
            <span key={index} class="label">
              <Words text={other.label} />
            </span>
          ),
      )}
    </button>
  );
}

const isOnLineOf = (one: Mark, other: Mark): boolean => one.file === other.file && one.line === other.line;

/** A finding, a fault, an error or an expectation that was not met. */
export function ProblemCard({ problem, files, isBrief }: Props): JSX.Element {
  const {
    severity,
    message,
    help,
    marks,
    count,
    work_items: parties = [],
    memory,
  } = reworded(problem, origin.value.puzzle);
  const [title = "", ...rest] = message.split("\n");
  const [first] = parties;
  // A place in the job means little to one who uses the form.
  const lines = marks
    .filter(({ file, line }) => line > 0 && !isBrief && !/\.toml$/i.test(file))
    .filter((mark, index, all) => all.findIndex((other) => isOnLineOf(other, mark)) === index);
  const isChosen = chosenProblem.value === problem && lines.length > 0;
  return (
    <article
      class={`card problem ${severity} ${isChosen ? "chosen" : ""}`}
      onClick={() => {
        if (lines.length > 0 && !isChosen) {
          chosenProblem.value = problem;
          reveal(lines[0]);
        }
      }}
    >
      <header>
        <ToneIcon tone={severity} />
        <h3>
          <Words text={capitalised(title)} />
        </h3>
        {problem.class && <span class="chip">{problem.class}</span>}
      </header>
      {rest.length > 0 && (
        <pre class="detail" tabIndex={0}>
          {rest.join("\n")}
        </pre>
      )}
      {lines.map((mark, index) => (
        <Line key={index} mark={mark} problem={problem} files={files} />
      ))}
      {first && <Sharing parties={parties} memory={memory ?? undefined} />}
      {help && (
        <p class="help">
          <Lightbulb aria-label="Advice" role="img" />
          <span>
            <Words text={capitalised(help)} />
          </span>
        </p>
      )}
      {first && (
        <footer>
          <span class="faint">
            <Words text={`In \`${problem.kernel ?? ""}\`${count ? `, by ${counted(count, "work-item")}` : ""}`} />
          </span>
          {lines[0] && (
            <Button
              label="Debug here"
              icon={Bug}
              look="quiet"
              hint="Stop when work-item A first comes to this line"
              onClick={() => {
                takeJobFrom(files);
                if (lines[0]) debugAt(lines[0], first.global);
              }}
            />
          )}
        </footer>
      )}
    </article>
  );
}
