/** Runs the project under a tool, one job at a time, and keeps what came of each tool. */

import { batch, effect, signal } from "@preact/signals";

import type { Orders } from "../engine/debugger";
import { Abandoned, Engine } from "../engine/engine";
import type { Problem, Progress, Tool } from "../engine/protocol";
import { type Ending, type Step, Task } from "../engine/task";
import { type Project, sameFiles } from "../work/project";
import { analysed, analysis, analyst, failure } from "./analysis";
import { reveal } from "./documents";
import { origin, project } from "./workspace";

/** The most characters of printed text that are kept. */
export const MAX_PRINTED = 200_000;

export type Tab = Tool | "verdict";

export interface Result {
  /** What was run. */
  project: Project;
  ending: Ending;
  printed: string;
}

const engine = new Engine();

/** One press of a button. It ends when it is stopped, or when another takes its place. */
export class Activity {
  readonly progress = signal<Progress | undefined>(undefined);
  readonly printed = signal("");
  isStopped = false;
  /** Called when it is stopped, for one that waits for the user. */
  onStop: (() => void) | undefined;
  private task: Task | undefined;

  constructor(readonly tab: Tab) {
    active.peek()?.stop();
    batch(() => {
      active.value = this;
      shownTab.value = tab;
    });
  }

  get isCurrent(): boolean {
    return active.peek() === this;
  }

  stop(): void {
    this.isStopped = true;
    this.onStop?.();
    this.task?.stop();
  }

  end(): void {
    if (this.isCurrent) active.value = undefined;
  }

  /** Runs a job to its end. After each slice, `steer` may wait, and says what the debugger is to do. */
  async run(ran: Project, tool: Tool, steer?: (step?: Step) => Promise<Orders>): Promise<Result> {
    const ended = (ending: Ending): Result => ({ project: ran, ending, printed: this.printed.value });
    this.printed.value = "";
    if (this.isStopped) return ended({ ...NOTHING, was_stopped: true });
    const errors = analysis.value?.problems.filter(({ severity }) => severity === "error") ?? [];
    try {
      this.task = new Task(engine, ran, tool);
      for (let step: Step | undefined; ;) {
        const orders = await steer?.(step);
        if (!this.isCurrent) throw new Abandoned();
        step = await this.task.advance(orders);
        this.progress.value = step.progress ?? this.progress.value;
        if (this.printed.value.length < MAX_PRINTED) this.printed.value += step.printed;
        const { report } = step;
        if (report) return ended(report.error && errors[0] ? { ...report, error: errors[0] } : report);
      }
    } catch (error) {
      return ended(
        error instanceof Abandoned ? { ...NOTHING, was_stopped: true } : { ...NOTHING, error: failure(error) },
      );
    }
  }
}

const NOTHING: Ending = {
  error: null,
  fault: null,
  was_stopped: false,
  has_expectations: false,
  unmet: [],
  findings: [],
  profiles: [],
  counts: [],
  buffers: [],
  milliseconds: 0,
};

export const active = signal<Activity | undefined>(undefined);
export const shownTab = signal<Tab>("run");
export const results = signal<Partial<Record<Tool, Result>>>({});

/** The one whose lines are marked in the editor. */
export const chosenProblem = signal<Problem | undefined>(undefined);

/** What there is to say against a job that has ended, the most telling first. */
export function problemsOf({ error, findings, fault, unmet }: Ending): Problem[] {
  const isRepeated = findings.some((finding) => finding.class === fault?.class);
  const rest = unmet.filter(({ message }) => findings.length === 0 || !message.startsWith("the checker has"));
  return [...(error ? [error] : []), ...findings, ...(fault && !isRepeated ? [fault] : []), ...rest];
}

export function choose(problem: Problem | undefined): void {
  chosenProblem.value = problem;
  if (!problem?.marks[0]?.file.endsWith(".toml")) reveal(problem?.marks[0]);
}

export function isStale(ran: Project): boolean {
  return ran.job !== project.value.job || !sameFiles([...ran.files], [...project.value.files]);
}

export async function perform(activity: Activity, tool: Tool, steer?: (step?: Step) => Promise<Orders>): Promise<void> {
  await analysed();
  const result = await activity.run(project.value, tool, steer);
  if (!activity.isCurrent) return;
  batch(() => {
    // Every tool that comes to the end leaves the buffers, which are kept once.
    const own = { ...result, ending: { ...result.ending, buffers: [] } };
    const leavesBuffers = tool === "run" || (result.ending.buffers.length > 0 && !result.ending.was_stopped);
    results.value = { ...results.value, [tool]: own, ...(leavesBuffers && { run: result }) };
    choose(problemsOf(result.ending)[0]);
    activity.end();
  });
}

export function stop(): void {
  active.value?.stop();
  // It may be waiting for a build.
  analyst.hurry();
}

effect(() => {
  const { puzzle } = origin.value;
  active.peek()?.stop();
  active.value = undefined;
  results.value = {};
  shownTab.value = puzzle ? "verdict" : "run";
});
