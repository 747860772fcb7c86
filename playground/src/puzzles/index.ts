/** The puzzles, in the order in which they are best solved. */

import { MODULE, type Puzzle } from "./puzzle";

const map: Puzzle = {
  id: "map",
  title: "Map",
  lesson:
    "A kernel runs once for each **work-item**, and `get_global_id(0)` says which one it is.\n\n" +
    "Make each element of `out` ten more than the same element of `a`.",
  hint: "There is no loop: each work-item handles the one element at its own id.",
  starter: "kernel void map(global const int *a, global int *out)\n{\n    int i = get_global_id(0);\n}\n",
  goals: ["out[i] is a[i] + 10 for every i."],
  rounds: 3,
  job(seed: number, round: number): string {
    const a = Array.from({ length: 8 << round }, (_, i) => (seed + 37 * i) % 100);
    return `module = "${MODULE}"
buffers.a = { type = "int", values = [${a.join(", ")}] }
buffers.out = { type = "int", len = ${String(a.length)} }
launch = [{ global = ${String(a.length)}, args = ["a", "out"], budget = 1000000 }]
expect = [{ buffer = "out", values = [${a.map((x) => x + 10).join(", ")}] }]
`;
  },
};

export const puzzles: readonly Puzzle[] = [map];
