/** Puzzles in which many elements go into one result. */

import { blocks, list, sum } from "./arrays";
import { type Design, input, output, TRAFFIC, traffic, updated } from "./round";

const BINS = 16;

export const reduction: Design = {
  id: "reduction",
  title: "Reduction",
  kernel: "sum_blocks",
  goals: [
    "`sums[g]` is the sum of the elements of `a` in the block of group `g`.",
    ["On average, at least a quarter of the lanes are active.", "active-share"],
    [
      "For each work-item, there are at most 32 accesses to local memory and 2 to global memory.",
      "local-accesses",
      ...TRAFFIC,
    ],
  ],
  round(random, scale) {
    const a = random.halves(random.ragged(scale + 1, 128));
    const sums = blocks(a, 128).map(sum);
    const items = 128 * sums.length;
    return {
      cover: [a.length],
      group: [128],
      args: [input("a", a), output("sums", sums), a.length],
      max: { ...traffic(2 * items), "local-accesses": 32 * items },
      min: { "active-share": 0.25 },
    };
  },
};

function tally(values: readonly number[]): number[] {
  return list(BINS, (bin) => values.filter((value) => value === bin).length);
}

export const atomics: Design = {
  id: "atomics",
  title: "Histogram",
  kernel: "histogram",
  goals: [
    "`bins[v]` is how many of the `n` values are `v`.",
    ["For each value, there are at most 4 accesses to global memory.", ...TRAFFIC],
  ],
  round(random, scale) {
    const values = random.integers(random.ragged(scale ** 2 + 1, 16), 0, BINS - 1);
    return {
      cover: [values.length],
      group: [16],
      args: [input("values", values, "int"), updated("bins", tally([]), tally(values), "int"), values.length],
      max: traffic(4 * values.length),
    };
  },
};

export const privateBins: Design = {
  id: "local-histogram",
  title: "Histogram in local memory",
  kernel: "histogram",
  goals: [
    "`bins[v]` is how many of the `n` values are `v`.",
    ["Each group makes at most 16 atomic operations on global memory.", "global-atomics"],
    ["For each value, there are at most 3 accesses to global memory.", ...TRAFFIC],
  ],
  round(random, scale) {
    const groups = scale ** 2 + 1;
    const values = random.integers(random.ragged(groups, 64), 0, BINS - 1);
    return {
      cover: [values.length],
      group: [64],
      args: [input("values", values, "int"), updated("bins", tally([]), tally(values), "int"), values.length],
      max: { "global-atomics": BINS * groups, ...traffic(3 * values.length) },
    };
  },
};

export const scan: Design = {
  id: "scan",
  title: "Scan",
  kernel: "running_sums",
  goals: [
    "`out[i]` is the sum of `a` from the start of its group's block up to and including `a[i]`.",
    ["On average, at least a quarter of the lanes are active.", "active-share"],
    [
      "For each work-item, there are at most 40 accesses to local memory and 4 to global memory.",
      "local-accesses",
      ...TRAFFIC,
    ],
  ],
  round(random, scale) {
    const a = random.integers(random.ragged(scale, 128), -9, 9);
    const out = blocks(a, 128).flatMap((block) => block.map((_, i) => sum(block.slice(0, i + 1))));
    const items = 128 * scale;
    return {
      cover: [a.length],
      group: [128],
      args: [input("a", a, "int"), output("out", out, "int"), a.length],
      max: { ...traffic(4 * items), "local-accesses": 40 * items },
      min: { "active-share": 0.25 },
    };
  },
};
