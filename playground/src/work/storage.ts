/**
 * Keeps work in the browser. Text goes to local storage, which has it before the keystroke's handler returns, and data
 * files go to IndexedDB, which has room for them.
 */

import { createStore, del, get, set, type UseStore } from "idb-keyval";

import type { Bytes, Signature } from "../engine/protocol";
import { data, type Project, sameFiles, texts } from "./project";

/** Other sites may share the origin. */
const PREFIX = "spirloom:";
const PROJECT = "project:";

interface Saved {
  title: string;
  job: string;
  texts: [string, string][];
  hasData: boolean;
  basis: Signature | undefined;
  puzzle: string | undefined;
  time: number;
}

export interface Entry {
  key: string;
  title: string;
  time: number;
}

let store: UseStore | undefined;
const dataStore = (): UseStore => (store ??= createStore("spirloom", "data"));

/** The data files that were last written or read, and whose they are. */
let known: { key: string; files: [string, Bytes][] } | undefined;

/** A stored value, unless there is none or storage is switched off. */
export function recall(name: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores a setting, if that can be done. */
export function remember(name: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The setting lasts for this visit.
  }
}

function saved(key: string): Saved | undefined {
  const value = recall(PROJECT + key) as Partial<Saved> | undefined;
  return Array.isArray(value?.texts) ? (value as Saved) : undefined;
}

export function isSaved(key: string): boolean {
  return saved(key) !== undefined;
}

export async function save(key: string, { title, job, files, basis, puzzle }: Project): Promise<void> {
  const binary = data(files);
  const record: Saved = {
    title,
    job,
    texts: texts(files),
    hasData: binary.length > 0,
    basis,
    puzzle,
    time: Date.now(),
  };
  localStorage.setItem(PREFIX + PROJECT + key, JSON.stringify(record));
  if (known?.key === key ? sameFiles(known.files, binary) : binary.length === 0) return;
  await set(key, binary, dataStore());
  known = { key, files: binary };
  // Other tabs hear only of local storage, and looked for these files before they were there.
  const latest = saved(key);
  if (latest) localStorage.setItem(PREFIX + PROJECT + key, JSON.stringify({ ...latest, time: latest.time + 1 }));
}

export async function load(key: string): Promise<Project | undefined> {
  const record = saved(key);
  if (!record) return undefined;
  const binary = (record.hasData ? await get<[string, Bytes][]>(key, dataStore()) : []) ?? [];
  known = { key, files: binary };
  const files = new Map<string, string | Bytes>([...record.texts, ...binary]);
  return { title: record.title, job: record.job, basis: record.basis, puzzle: record.puzzle, files };
}

export async function forget(key: string): Promise<void> {
  const hasData = saved(key)?.hasData;
  localStorage.removeItem(PREFIX + PROJECT + key);
  known = undefined;
  if (hasData) await del(key, dataStore());
}

/** The saved projects whose keys start so, the latest first. */
export function list(start: string): Entry[] {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX + PROJECT + start));
    const entries = names.flatMap((name) => {
      const key = name.slice((PREFIX + PROJECT).length);
      const record = saved(key);
      return record ? [{ key, title: record.title, time: record.time }] : [];
    });
    return entries.sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** Calls `changed` with the key of each project that another tab saves. */
export function watch(changed: (key: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX + PROJECT)) changed(key.slice((PREFIX + PROJECT).length));
  });
}
