/** The profiler's JSON, as `spirloom profile --json` gives it. */

import type { Id, Place } from "./protocol";

/** By the profiler's names for them. One that is missing is 0, and a quotient with no value is null. */
export type Counts = Partial<Record<string, number | null>>;

export interface Line {
  file: string;
  line: number;
  counts: Counts;
}

export interface Access extends Place {
  variable: string;
  space: string;
  direction: string;
  size: number;
  element_size: number;
  pattern: string;
  mixed: boolean;
  strides: [number, number] | null;
  blocks_per_warp: number | null;
  counts: Counts;
  /** One warp's work-items, by linear local id, and the offset of each in bytes. */
  sample: { items: number[]; offsets: number[]; bank_conflicts: number };
}

export interface Timeline {
  group: Id;
  work_items: number;
  /** `active` has the start and the end of each run of linear local ids. */
  moments: { file: string; line: number; active: [number, number][]; barrier: boolean }[];
  cut_short: boolean;
}

export interface Profile {
  name: string;
  launches: number;
  work_items: number;
  group_size: Id;
  totals: Counts;
  lines: Line[];
  accesses: Access[];
  timeline: Timeline;
}

/** The GPU that the profiler imitates. */
export const GPU = { warp: 32, blockBytes: 128, banks: 32, bankBytes: 4 } as const;
