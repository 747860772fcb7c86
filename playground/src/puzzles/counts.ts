/** The profiler's counts that puzzles bound, in words. */

import { grouped, percent } from "../ui/words";

const NAMES = {
  "active-share": "Active lanes",
  "bank-conflicts": "Bank conflicts",
  "bytes-fetched": "Bytes fetched",
  "constant-bytes": "Bytes read from constant memory",
  "global-atomics": "Atomic operations on global memory",
  "global-bytes": "Bytes of global memory read or written",
  "local-accesses": "Accesses to local memory",
} as const;

export type Count = keyof typeof NAMES;

export const isCount = (name: string): name is Count => Object.hasOwn(NAMES, name);

export const amount = (count: string, value: number): string =>
  count.endsWith("-share") ? percent(value) : grouped(value);

/** As in `Bank conflicts: 1,984`. */
export function measured(count: string, value: number): string {
  return `${isCount(count) ? NAMES[count] : count}: ${amount(count, value)}`;
}
