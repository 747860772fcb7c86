/** One round of a puzzle as data, and the job that it becomes. */

import { stringify } from "smol-toml";

import type { Count } from "./counts";
import { MODULE } from "./puzzle";
import type { Random } from "./random";

/** All of a puzzle but the text in its folder. */
export interface Design {
  /** The name of its folder. */
  readonly id: string;
  readonly title: string;
  readonly kernel: string;
  /** The result that is wanted, in words, and then each bound with the counts that measure it. */
  readonly goals: readonly (string | readonly [string, ...Count[]])[];
  /** `scale` is 1 for the first round, and grows by one with each. */
  round(random: Random, scale: number): Round;
}

export interface Round {
  /** What the range must cover, x first. It is rounded up to whole groups. */
  readonly cover: readonly number[];
  readonly group: readonly number[];
  readonly args: readonly (Buffer | number)[];
  /** The most and the least of the profiler's counts, by their names. */
  readonly max?: Bounds;
  readonly min?: Bounds;
}

type Bounds = Readonly<Partial<Record<Count, number>>>;

/** Numbers in a row, or in rows of one length. */
type Values = readonly number[] | readonly (readonly number[])[];

interface Buffer {
  readonly name: string;
  readonly type: "float" | "int";
  /** Without these, nobody has written it. */
  readonly before?: Values;
  /** Without these, it is read-only. */
  readonly after?: Values;
}

/** The bytes of an element of either type. */
export const WORD = 4;

/** Several times what the slowest honest answer takes, and little enough to stop an endless one at once. */
const BUDGET = 20_000_000;

/** Far more than rounding gives, and far less than a missing term. */
const TOLERANCE = { absolute: 1e-3 };

export function input(name: string, before: Values, type: Buffer["type"] = "float"): Buffer {
  return { name, type, before };
}

export function output(name: string, after: Values, type: Buffer["type"] = "float"): Buffer {
  return { name, type, after };
}

export function updated(name: string, before: Values, after: Values, type: Buffer["type"] = "float"): Buffer {
  return { name, type, before, after };
}

export const TRAFFIC = ["global-bytes", "constant-bytes"] as const;

/** A bound on the elements moved to and from global memory, which declaring a buffer `constant` does not get round. */
export function traffic(elements: number, constantElements = 0): Bounds {
  return { "global-bytes": WORD * Math.ceil(elements), "constant-bytes": WORD * Math.ceil(constantElements) };
}

export function roundUp(size: number, multiple: number): number {
  return Math.ceil(size / multiple) * multiple;
}

function bufferTable({ type, before, after }: Buffer): object {
  const values = before ?? after ?? [];
  const [first] = values;
  return {
    type,
    ...(typeof first === "object" ? { shape: [values.length, first.length] } : { len: values.length }),
    ...(before && { values: before.flat() }),
    ...(!after && { read_only: true }),
  };
}

export function jobText(kernel: string, { cover, group, args, max = {}, min = {} }: Round): string {
  const buffers = args.filter((arg) => typeof arg === "object");
  const results = buffers.flatMap(({ name, type, after }) =>
    after ? [{ buffer: name, values: after.flat(), ...(type === "float" && { tolerance: TOLERANCE }) }] : [],
  );
  return stringify({
    format: 1,
    module: MODULE,
    buffers: Object.fromEntries(buffers.map((buffer) => [buffer.name, bufferTable(buffer)])),
    launch: [
      {
        kernel,
        global: cover.map((size, axis) => roundUp(size, group[axis] ?? 1)),
        local: group,
        args: args.map((arg) => (typeof arg === "object" ? arg.name : arg)),
        budget: BUDGET,
      },
    ],
    output: results.map(({ buffer }) => ({ buffer })),
    expect: [
      ...results,
      { findings: [] },
      ...Object.entries(max).map(([count, bound]) => ({ count, max: bound })),
      ...Object.entries(min).map(([count, bound]) => ({ count, min: bound })),
    ],
  });
}
