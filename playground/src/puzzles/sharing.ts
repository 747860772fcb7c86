/** Puzzles in which a group waits for itself, and shares what it has read. */

import { at, blocks, list, sum, table } from "./arrays";
import { type Design, input, output, roundUp, TRAFFIC, traffic, updated } from "./round";

export const barrier: Design = {
  id: "barrier",
  title: "Barrier",
  kernel: "rotate_left",
  goals: ["In each group's block of `a`, every element has moved one place to the left, and the first to the end."],
  round(random, scale) {
    const size = 4 << scale;
    const a = random.halves(size * (scale + 1));
    const rotated = blocks(a, size).flatMap((block) => [...block.slice(1), at(block, 0)]);
    return { cover: [a.length], group: [size], args: [updated("a", a, rotated)] };
  },
};

export const local: Design = {
  id: "local",
  title: "Local memory",
  kernel: "rank",
  goals: [
    "`ranks[i]` is how many scores of the same group are lower than `scores[i]`.",
    ["For each score, at most 3 elements of global memory are read or written.", ...TRAFFIC],
  ],
  round(random, scale) {
    const scores = random.integers(16 * scale ** 2, -20, 20);
    const ranks = blocks(scores, 16).flatMap((block) => {
      const sorted = [...block].sort((one, other) => one - other);
      return block.map((score) => sorted.indexOf(score));
    });
    return {
      cover: [scores.length],
      group: [16],
      args: [input("scores", scores, "int"), output("ranks", ranks, "int")],
      max: traffic(3 * scores.length),
    };
  },
};

export const stencil: Design = {
  id: "stencil",
  title: "Stencil",
  kernel: "five_points",
  goals: [
    "`out[i]` is the sum of `a[i - 2]` to `a[i + 2]`, where what lies outside `a` counts as 0.",
    ["For each result, at most 4 elements of global memory are read or written.", ...TRAFFIC],
  ],
  round(random, scale) {
    const a = random.halves(random.ragged(scale ** 2 + 1, 16));
    const out = a.map((_, i) => sum(a.slice(Math.max(i - 2, 0), i + 3)));
    return {
      cover: [a.length],
      group: [16],
      args: [input("a", a), output("out", out), a.length],
      max: traffic(4 * a.length),
    };
  },
};

export const blur: Design = {
  id: "blur",
  title: "Stencil in two dimensions",
  kernel: "blur",
  goals: [
    "Each pixel of `out` is the mean of the 3 by 3 pixels around it, where the picture's edge is repeated outwards.",
    ["For each work-item, at most 5 elements of global memory are read or written.", ...TRAFFIC],
  ],
  round(random, scale) {
    const [width, height] = [random.ragged(scale + 1, 8), random.ragged(scale % 2 ? scale : scale + 2, 8)];
    const picture = list(height, () => random.halves(width));
    const within = (index: number, size: number): number => Math.min(Math.max(index, 0), size - 1);
    const pixel = (x: number, y: number): number => at(picture[within(y, height)], within(x, width));
    const out = table(width, height, (x, y) => sum(table(3, 3, (i, j) => pixel(x + i - 1, y + j - 1)).flat()) / 9);
    return {
      cover: [width, height],
      group: [8, 8],
      args: [input("picture", picture), output("out", out), width, height],
      max: traffic(5 * roundUp(width, 8) * roundUp(height, 8)),
    };
  },
};

export const dot: Design = {
  id: "dot",
  title: "Dot product",
  kernel: "dot_product",
  goals: [
    "`out[0]` is the sum of `a[i] * b[i]` over all `n` elements.",
    ["The group shares the work: on average, at least 15% of its lanes are active.", "active-share"],
    ["For each pair, at most 4 elements of global memory are read or written.", ...TRAFFIC],
  ],
  round(random, scale) {
    const n = random.ragged(4 * scale + 4, 32);
    const [a, b] = [random.halves(n), random.halves(n)];
    const total = sum(a.map((value, i) => value * at(b, i)));
    return {
      cover: [32],
      group: [32],
      args: [input("a", a), input("b", b), output("out", [total]), n],
      max: traffic(4 * n),
      min: { "active-share": 0.15 },
    };
  },
};

export const convolution: Design = {
  id: "convolution",
  title: "Convolution",
  kernel: "convolve",
  goals: [
    "`out[i]` is the sum of `weights[k] * signal[i - k]`, where what lies before the signal counts as 0.",
    ["For each result, at most 4 elements of global memory are read or written.", "global-bytes"],
    ["Constant memory is read only for the weights.", "constant-bytes"],
  ],
  round(random, scale) {
    const signal = random.halves(random.ragged(scale ** 2 + 1, 16));
    // The last round has the most taps that the lesson allows.
    const weights = random.halves(Math.min(3 * scale + random.integer(4, 5), 16));
    const out = signal.map((_, i) => sum(weights.map((weight, k) => weight * at(signal, i - k))));
    return {
      cover: [signal.length],
      group: [16],
      args: [input("signal", signal), input("weights", weights), output("out", out), signal.length, weights.length],
      max: traffic(4 * signal.length, (weights.length + 1) * roundUp(signal.length, 16)),
    };
  },
};
