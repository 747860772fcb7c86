/** The ways in which a job gives a buffer its contents. */

import type { Table, Value } from "./toml";

interface Kind {
  label: string;
  /** What its key starts as, if the form offers it. */
  initial?: Value;
  /** Whether it is data, which has a size of its own and cannot be made again. */
  isData?: boolean;
  /** The settings within it: each one's key, label and default. */
  settings?: [string, string, string][];
}

/** By their keys. A buffer that has none of them holds zeros. */
export const KINDS: Readonly<Record<string, Kind>> = {
  fill: { label: "Repeated", initial: 1n },
  range: {
    label: "Sequence",
    initial: {},
    settings: [
      ["start", "Start", "0"],
      ["step", "Step", "1"],
    ],
  },
  random: {
    label: "Random",
    initial: { seed: 1n },
    settings: [
      ["seed", "Seed", "0"],
      ["min", "Least", "auto"],
      ["max", "Most", "auto"],
    ],
  },
  values: { label: "Listed", initial: [1n, 2n, 3n, 4n], isData: true },
  hex: { label: "Bytes", isData: true },
  file: { label: "File", isData: true },
};

export const ZEROS = "zeros";

/** Takes away a buffer's contents, and their settings. */
export const NO_CONTENTS: Table = Object.fromEntries(
  [...Object.keys(KINDS), "csv", "unset"].map((key) => [key, undefined]),
);

export function kindOf(buffer: Table): string {
  return Object.keys(KINDS).find((key) => buffer[key] !== undefined) ?? ZEROS;
}

export function holdsData(buffer: Table): boolean {
  return KINDS[kindOf(buffer)]?.isData ?? false;
}
