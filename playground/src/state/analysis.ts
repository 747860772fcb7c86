/** Builds the module and reads the job as the user types, in a worker that runs no kernel. */

import { effect, signal } from "@preact/signals";

import { Engine } from "../engine/engine";
import type { BufferInfo, Constant, Problem, SourceFile } from "../engine/protocol";
import { writeJob } from "../job/write";
import { type Contents, type Files, type Project, sameFiles } from "../work/project";
import { messageOf } from "./notices";
import { job, moduleName, origin, project, setSignature } from "./workspace";

/** How long typing must pause. */
const PAUSE_MS = 250;

export interface Analysis {
  /** What was analysed. */
  files: Files;
  /** The compiler's errors and warnings. */
  problems: readonly Problem[];
  hasBuilt: boolean;
  constants: readonly Constant[];
  sources: readonly SourceFile[];
  /** The first mistake in the job or its data. */
  mistake: Problem | null;
  buffers: readonly BufferInfo[];
}

export const analyst = new Engine();
export const analysis = signal<Analysis | undefined>(undefined);

export function failure(error: unknown): Problem {
  return { severity: "error", message: messageOf(error), marks: [] };
}

/** All that a build depends on: the module, the text files, and a job with no data. */
function buildFiles(): [string, Contents][] {
  const { files, job: name } = project.value;
  const { module, options, constants, sub_group_size } = job.value ?? {};
  const sources = [...files].filter(
    ([it, held]) => it === moduleName.value || (it !== name && typeof held === "string"),
  );
  return [...sources, [name, writeJob({ module, options, constants, sub_group_size, launch: { global: 1n } })]];
}

const UNBUILT = { problems: [], hasBuilt: false, constants: [], sources: [], mistake: null, buffers: [] } as const;

const NO_KERNEL: Problem = {
  severity: "error",
  message: "there is no kernel to run",
  help: "write one, as in `kernel void name(global float *out) { }`",
  marks: [],
};

/** Counts the analyses, of which only the last may report. */
let turn = 0;
let asked: Project | undefined;
let latest = Promise.resolve();

async function analyse(): Promise<void> {
  const own = ++turn;
  const before = buildFiles();
  let found: Analysis = { ...UNBUILT, files: project.value.files };
  analyst.hurry();
  try {
    const inspected = await analyst.call("inspect", { job: project.value.job }, new Map(before));
    if (own === turn && !sameFiles(before, buildFiles())) asked = undefined;
    if (own !== turn || !asked) {
      await analysed();
      return;
    }
    const { sources, signature, constants = [] } = inspected.answer;
    // Places in the job are those of the one that was made for the build.
    const problems = inspected.answer.problems.map((problem) => {
      return { ...problem, marks: problem.marks.filter(({ file }) => file !== project.value.job) };
    });
    found = { ...found, problems, sources, constants, hasBuilt: signature !== null };
    if (signature) setSignature(signature);
    if (signature?.kernels.length === 0) found.problems = [...problems, NO_KERNEL];
    const { files, job: name } = project.value;
    found.files = files;
    asked = project.value;
    const { answer } = await analyst.call("prepare", { job: name }, files);
    const isRepeated = problems.some(({ message }) => message === answer.problem?.message);
    // A new job gets its launch when the module first builds.
    const isEarly = found.problems.length > 0 && job.value !== undefined && job.value.launch === undefined;
    found = { ...found, mistake: isRepeated || isEarly ? null : answer.problem, buffers: answer.buffers };
  } catch (error) {
    found = { ...found, problems: [...found.problems, failure(error)] };
    if (own === turn) asked = undefined;
  }
  analyst.trim();
  if (own === turn) analysis.value = found;
  else await analysed();
}

/** Resolves when the job has been fitted to the source as it is now. */
export function analysed(): Promise<void> {
  const now = project.value;
  if (asked?.job !== now.job || !sameFiles([...asked.files], [...now.files])) {
    asked = now;
    latest = analyse();
  }
  return latest;
}

export function analyseAsTyped(): void {
  effect(() => {
    if (!origin.value.key) return;
    analysis.value = asked = undefined;
    turn++;
  });
  effect(() => {
    if (project.value.files.size === 0) return;
    const timer = setTimeout(() => void analysed(), PAUSE_MS);
    return () => {
      clearTimeout(timer);
    };
  });
}
