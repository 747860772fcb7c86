import type { JSX } from "preact";

import { problemsOf, type Result } from "../state/runs";
import { Banner } from "../ui/messages";
import { counted } from "../ui/words";
import { ProblemCard } from "./ProblemCard";

const MOST = 100;

/** All that went wrong with a job, and that it was stopped if it was. */
export function Problems({ result: { ending, project } }: { result: Result }): JSX.Element {
  const problems = problemsOf(ending);
  return (
    <>
      {ending.was_stopped && <Banner tone="warning">Stopped before the end.</Banner>}
      {problems.slice(0, MOST).map((problem, index) => (
        <ProblemCard key={index} problem={problem} files={project.files} />
      ))}
      {problems.length > MOST && <Banner tone="info">And {counted(problems.length - MOST, "other")}.</Banner>}
    </>
  );
}
