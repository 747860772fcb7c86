/** The project that is open, and the ways to change it. Every change is saved at once. */

import { batch, computed, signal } from "@preact/signals";

import type { Signature } from "../engine/protocol";
import { dimensionsIn } from "../job/defaults";
import { fit, type Memory, memoryOf } from "../job/fit";
import { readJob, type Table, table, tables, text } from "../job/toml";
import { rewriteJob } from "../job/write";
import type { Puzzle } from "../puzzles/puzzle";
import type { Lesson } from "../work/lessons";
import {
  type Contents,
  type Files,
  normalPath,
  type Project,
  sameFiles,
  textOf,
  texts,
  withFile,
} from "../work/project";
import * as storage from "../work/storage";
import { complain, tell, withdraw } from "./notices";

/** Where a project came from. */
export interface Origin {
  /** Its name in storage, and its address after `#/`. */
  key: string;
  /** How it was before the user's changes, if it came with the page. */
  original?: Project;
  lesson?: Lesson;
  puzzle?: Puzzle;
  /** Whether it is in the address as a link, and becomes the user's own at the first change. */
  isLinked?: boolean;
}

export const origin = signal<Origin>({ key: "" });

/** What the user has written. */
const written = signal<Project>({ title: "", job: "", files: new Map() });

/** The kernels in the last version of the module that built. */
const built = signal<Signature | undefined>(undefined);
export const signature = computed(() => built.value ?? written.value.basis);

const writtenText = computed(() => textOf(written.value, written.value.job));
const writtenJob = computed(() => readJob(writtenText.value));
const basis = computed(() => written.value.basis);

/** What was set for parameters that the kernels have lost since. */
const memory = signal<Memory>(new Map());

export const moduleName = computed(() => normalPath(text(writtenJob.value?.module)));

export const dimensions = computed(() => dimensionsIn(textOf(written.value, moduleName.value)));

/**
 * The job as fitted to the module. It replaces the written one only when the user changes it, so that a parameter
 * which is missing for a moment loses nothing. There is none if the job is not TOML.
 */
export const job = computed(() => {
  const [given, from, to] = [writtenJob.value, basis.value, built.value];
  if (!given || !from || !to || origin.value.puzzle) return given;
  return fit(given, from, to, dimensions.value, memory.value);
});

const jobText = computed(() =>
  job.value && job.value !== writtenJob.value ? rewriteJob(writtenText.value, job.value) : writtenText.value,
);

/** What is shown, run and shared. */
export const project = computed<Project>(() => {
  return { ...withFile(written.value, written.value.job, jobText.value), basis: signature.value };
});

/** The file in the editor, unless that is the module. */
export const chosenFile = signal<string | undefined>(undefined);

export function open(from: Origin, opened: Project): void {
  batch(() => {
    origin.value = { ...from };
    written.value = opened;
    built.value = undefined;
    memory.value = new Map();
    chosenFile.value = undefined;
  });
}

export function setSignature(found: Signature): void {
  batch(() => {
    if (JSON.stringify(found) !== JSON.stringify(built.value)) built.value = found;
    if (!written.value.basis) written.value = { ...written.value, basis: found };
  });
}

function change(next: Project): void {
  const { key, isLinked, puzzle } = origin.value;
  batch(() => {
    if (next.basis !== basis.value)
      memory.value = new Map([...memory.value, ...memoryOf(writtenJob.value ?? {}, basis.value)]);
    written.value = next;
  });
  if (isLinked && !puzzle) storage.remember("last", key);
  storage.save(key, next).then(
    () => {
      if (isLinked && origin.value.key === key) history.replaceState(null, "", `#/${key}`);
    },
    () => {
      complain("This browser has no room to save your work, or does not allow it. Download the job to keep it.");
    },
  );
}

export function setText(name: string, contents: string): void {
  change(withFile(name === written.value.job ? project.value : written.value, name, contents));
}

export function setTitle(title: string): void {
  change({ ...written.value, title });
}

function dataFiles(of: Table | undefined): string[] {
  const holders = [...Object.values(table(of?.buffers)).map(table), ...tables(of?.expect)];
  return holders.map(({ file }) => normalPath(text(file)));
}

/**
 * Replaces the job, with a data file that it names. Those that only the old job named are dropped. The loss of a file
 * or an expectation is told, and can be undone.
 */
export function setJob(next: Table, added?: [string, Contents]): void {
  const before = project.value;
  const files = new Map(before.files).set(before.job, rewriteJob(jobText.value, next));
  const others = texts(files).flatMap(([name, held]) => (name !== before.job && /\.toml$/i.test(name) ? held : []));
  const kept = [next, ...others.map(readJob)].flatMap(dataFiles);
  const lost = dataFiles(job.value).filter((name) => !kept.includes(name) && files.delete(name));
  if (tables(next.expect).length < tables(job.value?.expect).length) lost.push("what it expected");
  if (added) files.set(...added);
  change({ ...before, files });
  if (added) withdraw(lossOf([added[0]]));
  if (lost.length > 0) tell(lossOf(lost), () => restoreJob(before, added?.[0]));
}

const lossOf = (lost: readonly string[]): string => `The job no longer has ${lost.join(" or ")}.`;

/** Goes back to an earlier job and its files, and leaves the source as it is now. */
function restoreJob(before: Project, addedSince: string | undefined): void {
  const files = new Map(written.value.files);
  if (addedSince) files.delete(addedSince);
  for (const name of [before.job, ...dataFiles(readJob(textOf(before, before.job)))]) {
    const held = before.files.get(name);
    if (held !== undefined) files.set(name, held);
  }
  change({ ...written.value, job: before.job, basis: before.basis, files });
}

/** Makes another of the project's files its job. */
export function chooseJob(name: string): void {
  if (name === written.value.job) return;
  batch(() => {
    chosenFile.value = undefined;
    change({ ...project.value, job: name });
  });
}

/** Has the tools use the inputs of a round that was judged. */
export function takeJobFrom(files: Files | undefined): void {
  const [name, round] = [written.value.job, files?.get(written.value.job)];
  if (origin.value.puzzle && round) written.value = withFile(written.value, name, round);
}

export function reset(): void {
  const [from, before] = [origin.value, written.value];
  if (!from.original) return;
  if (sameFiles([...before.files], [...from.original.files]) && before.job === from.original.job) {
    tell("Nothing has been changed.");
    return;
  }
  open(from, from.original);
  storage.forget(from.key).catch(complain);
  tell(`“${from.original.title}” is back as it was at first.`, () => {
    if (origin.value.key === from.key) open(origin.value, before);
    storage.save(from.key, before).catch(complain);
  });
}

// Without this, the next keystroke here would overwrite what was written in the other tab.
let loads = 0;
storage.watch((key) => {
  if (key !== origin.value.key) return;
  const own = ++loads;
  storage.load(key).then((saved) => {
    if (saved && own === loads && key === origin.value.key) written.value = saved;
  }, complain);
});
