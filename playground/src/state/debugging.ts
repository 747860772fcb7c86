/** The debugging session: passes on the user's commands, and holds the last stop. */

import { batch, computed, effect, signal } from "@preact/signals";

import type { Command, Orders, Stop } from "../engine/debugger";
import type { Id, Place } from "../engine/protocol";
import type { Step } from "../engine/task";
import type { Project } from "../work/project";
import { breakpoints } from "./breakpoints";
import { reveal } from "./documents";
import { active, Activity, perform } from "./runs";
import { origin, project } from "./workspace";

export interface Session {
  /** What is being debugged. */
  project: Project;
  stop: Stop;
  /** The stop before the last motion, against which changes are marked. */
  before: Stop | undefined;
  /** Whether the launch has left that stop. */
  isMoving: boolean;
}

const latest = signal<{ activity: Activity; session: Session } | undefined>(undefined);
export const session = computed(() => (latest.value?.activity === active.value ? latest.value?.session : undefined));

export const watched = signal<readonly string[]>([]);
export const across = signal("");

let commands: Command[] = [];
let hasNewQuestions = false;
let wake: (() => void) | undefined;

/** A command that is given while the launch moves waits for its stop, unless it is to pause. */
export function command(given: Command): void {
  commands = given.kind === "pause" ? [given] : [...commands, given];
  wake?.();
}

effect(() => {
  hasNewQuestions = [breakpoints.value, watched.value, across.value].length > 0;
  wake?.();
});

effect(() => {
  if (origin.value.key) batch(() => ([watched.value, across.value] = [[], ""]));
});

/** What to do at the first line: as in any editor, run to a breakpoint if there is one. */
function opening({ calls }: Stop): Command[] {
  const here = calls[0]?.place;
  const isAtOne = breakpoints.value.some(({ file, line }) => file === here?.file && line === here.line);
  return breakpoints.value.length === 0 || isAtOne ? [] : [{ kind: "continue" }];
}

/** Starts a session, with some commands if it is to go to a certain place. */
export function debug(first?: readonly Command[]): Promise<void> {
  const activity = new Activity("debug");
  let current: Session | undefined;
  let debugged: Project | undefined;
  let [hasMoved, isSought, isOpening] = [true, true, true];
  commands = [];
  activity.onStop = () => wake?.();

  const show = (next: Session): void => {
    current = next;
    latest.value = { activity, session: next };
  };
  const steer = async (step?: Step): Promise<Orders> => {
    debugged ??= project.value;
    if (step?.stop && activity.isCurrent) {
      const { stop } = step;
      if (!current) commands = first ? [...first] : opening(stop);
      isOpening &&= commands.length > 0;
      show({
        project: debugged,
        stop,
        before: hasMoved ? current?.stop : current?.before,
        isMoving: isOpening,
      });
      if (isSought) reveal(stop.calls[stop.level]?.place);
      if (commands[0]?.kind === "pause") commands = [];
      while (commands.length === 0 && !hasNewQuestions && !activity.isStopped) {
        await new Promise<void>((resolve) => (wake = resolve));
      }
    } else if (current && !current.isMoving) {
      show({ ...current, isMoving: true });
    }
    const next = step?.stop || commands[0]?.kind === "pause" ? commands.shift() : undefined;
    hasMoved = !step?.stop || (next !== undefined && next.kind !== "level" && next.kind !== "follow");
    isSought = hasMoved || next !== undefined;
    hasNewQuestions = false;
    return { command: next, breakpoints: breakpoints.value, watched: watched.value, across: across.value };
  };
  return perform(activity, "debug", steer);
}

/** Starts again, and runs until a work-item comes to a line. */
export function debugAt({ file, line }: Place, item: Id): void {
  void debug([{ kind: "reach", file, line, item }]);
}
