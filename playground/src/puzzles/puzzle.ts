/** What the page knows of a puzzle. */

/** The name under which a puzzle's jobs look for the student's source. */
export const MODULE = "kernel.cl";

/** An exercise, and the jobs that judge an answer to it. */
export interface Puzzle {
  /** A name that never changes, for links and for saved work. */
  readonly id: string;
  readonly title: string;
  /** What the puzzle teaches and asks for, in Markdown: paragraphs, lists, emphasis, `code` and fenced blocks. */
  readonly lesson: string;
  /** A push in the right direction, in the same Markdown. */
  readonly hint: string;
  /** OpenCL C that builds and does not pass. */
  readonly starter: string;
  /** What an answer must do to pass, a sentence each, with `code` in backticks. */
  readonly goals: readonly string[];
  /** The goal that a count of the profiler's measures. */
  goalOf(count: string): string | undefined;
  /** How many jobs make a verdict. An answer passes if it meets every expectation of every round. */
  readonly rounds: number;
  /**
   * The TOML text of one round's job, with its inputs, its expectations and its bounds. Its module is {@link MODULE}.
   *
   * `seed` is any 32-bit unsigned integer, and should be fresh for each job. `round` counts from 0, whose job is small
   * enough to read in a table and to step through.
   */
  job(seed: number, round: number): string;
}
