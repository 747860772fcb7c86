/** Judges an answer to a puzzle, and remembers which are solved. */

import { batch, effect, signal } from "@preact/signals";

import type { Puzzle } from "../puzzles/puzzle";
import { withFile } from "../work/project";
import { recall, remember } from "../work/storage";
import { analysed } from "./analysis";
import { Activity, choose, problemsOf, type Result } from "./runs";
import { origin, project, takeJobFrom } from "./workspace";

function recallSolved(): Set<string> {
  const ids = recall("solved");
  return new Set(Array.isArray(ids) ? ids.map(String) : []);
}

export const solved = signal<ReadonlySet<string>>(recallSolved());

export interface Verdict {
  passed: number;
  /** The round that failed, or else the last one. */
  last: Result;
}

export const verdict = signal<Verdict | undefined>(undefined);

/** The round that is being judged, from 0. */
export const round = signal(0);

export async function submit(puzzle: Puzzle): Promise<void> {
  const activity = new Activity("verdict");
  await analysed();
  const answer = project.value;
  let [passed, last] = [0, undefined as Result | undefined];
  for (const seed of crypto.getRandomValues(new Uint32Array(puzzle.rounds))) {
    round.value = passed;
    last = await activity.run(withFile(answer, answer.job, puzzle.job(seed, passed)), "run");
    if (last.ending.was_stopped || problemsOf(last.ending).length > 0) break;
    passed++;
  }
  if (!activity.isCurrent || !last) return;
  if (passed === puzzle.rounds) {
    solved.value = new Set([...solved.value, ...recallSolved(), puzzle.id]);
    remember("solved", [...solved.value]);
  }
  batch(() => {
    verdict.value = { passed, last };
    if (problemsOf(last.ending).length > 0) takeJobFrom(last.project.files);
    choose(problemsOf(last.ending)[0]);
    activity.end();
  });
}

effect(() => {
  if (origin.value.key) verdict.value = undefined;
});
