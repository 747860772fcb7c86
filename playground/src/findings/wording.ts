/** The module speaks to one who writes a job. This says the same to one who uses the form or solves a puzzle. */

import type { Problem } from "../engine/protocol";
import { amount, measured } from "../puzzles/counts";
import type { Puzzle } from "../puzzles/puzzle";

const MISSED_BOUND = /^`([\w-]+)` is ([\d.]+), expected (at \w+) ([\d.]+)$/;

const FIELDS: readonly [RegExp, string][] = [
  [/add `csv = \{ skip_rows = (\d+) \}`/g, "set Skip rows to $1"],
  [/`csv = \{ skip_rows = (\d+) \}`/g, "to $1"],
  [/(choose with )?`csv = \{ columns = \[\.\.\.\] \}`/g, "fill in Columns"],
  [/`skip_rows` or `columns` in `csv = \{ \.\.\. \}`/g, "Skip rows or Columns"],
  [/with `csv = \{ decimal.*/g, "under Decimal"],
];

export const isMissedBound = ({ message }: Problem): boolean => MISSED_BOUND.test(message);

export function reworded(problem: Problem, puzzle: Puzzle | undefined): Problem {
  const { message, help } = problem;
  const [, count = "", value, limit = "", bound] = MISSED_BOUND.exec(message) ?? [];
  const goal = puzzle?.goalOf(count);
  if (goal) {
    const found = `${measured(count, Number(value))}, where the goal is ${limit} ${amount(count, Number(bound))}.`;
    return { ...problem, message: `Not met: “${goal}”`, help: found };
  }
  if (!help && /^cannot read .*: it is not among the files/.test(message)) {
    return { ...problem, help: "load a data file beside its buffer, or open the job and all its files together" };
  }
  return help ? { ...problem, help: FIELDS.reduce((text, field) => text.replace(...field), help) } : problem;
}
