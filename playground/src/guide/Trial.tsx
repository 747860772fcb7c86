import type { JSX } from "preact";

import { rangeSummary } from "../form/Launch";
import { showNumbers, showSizes } from "../job/numbers";
import * as toml from "../job/toml";
import { verdict } from "../state/verdict";
import { job, project, signature } from "../state/workspace";
import { textOf } from "../work/project";

/** The inputs on which the tools try an answer to a puzzle. They are the puzzle's to choose, so there is no form. */
export function Trial(): JSX.Element {
  const [launch = {}] = toml.tables(job.value?.launch);
  const kernel = toml.kernelOf(launch, signature.value);
  const args = (kernel ? toml.argumentsOf(launch, kernel) : []).map((arg, index) => {
    const { type, shape, len } = toml.table(toml.own(job.value?.buffers, toml.text(arg)));
    const name = kernel?.params[index]?.name ?? "";
    return type ? `${showNumbers(type)} ${name}[${showNumbers(shape ?? len, "][")}]` : `${name} = ${showNumbers(arg)}`;
  });
  const judged = verdict.value;
  const isJudged =
    judged && textOf(judged.last.project, project.value.job) === textOf(project.value, project.value.job);
  return (
    <section class="pane trial" aria-label="Inputs">
      <header>
        <h2>Inputs</h2>
        <span class="faint">
          {isJudged
            ? `Those of round ${judged.passed + 1}, which failed`
            : "Submit uses fresh ones, of other sizes too"}
        </span>
      </header>
      <p>
        <span>{`${rangeSummary(launch, kernel)} of ${showSizes(launch.local)}`}</span>
        {args.map((text) => (
          <code key={text}>{text}</code>
        ))}
      </p>
    </section>
  );
}
