/** The puzzles, in the order in which they are best solved. */

import { atomics, privateBins, reduction, scan } from "./combining";
import { product, tiledProduct, transpose } from "./matrices";
import type { Puzzle } from "./puzzle";
import { Random } from "./random";
import { broadcast, grid, groups, guard, map, stride, zip } from "./ranges";
import { type Design, jobText } from "./round";
import { barrier, blur, convolution, dot, local, stencil } from "./sharing";

const ROUNDS = 4;

const DESIGNS: readonly Design[] = [
  [map, zip, guard, grid, broadcast, stride, groups],
  [barrier, local, stencil, blur, dot, convolution],
  [reduction, atomics, privateBins, transpose, scan, product, tiledProduct],
].flat();

// The answers lie a folder deeper, and so stay out of the site.
const FILES = import.meta.glob<string>("../../puzzles/*/{lesson.md,hint.md,starter.cl}", {
  query: "?raw",
  import: "default",
  eager: true,
});

function puzzle(design: Design): Puzzle {
  const { id, title, kernel, goals } = design;
  const file = (name: string): string => {
    const text = FILES[`../../puzzles/${id}/${name}`];
    if (text === undefined) throw new Error(`the puzzle ${id} has no ${name}`);
    return text;
  };
  return {
    id,
    title,
    lesson: file("lesson.md"),
    hint: file("hint.md"),
    starter: file("starter.cl"),
    goals: [...goals.map((goal) => (typeof goal === "string" ? goal : goal[0])), "The checker finds nothing."],
    goalOf: (count) => goals.find((goal) => typeof goal !== "string" && goal.includes(count))?.[0],
    rounds: ROUNDS,
    job: (seed, round) => jobText(kernel, design.round(new Random(seed), round + 1)),
  };
}

export const puzzles: readonly Puzzle[] = DESIGNS.map(puzzle);
