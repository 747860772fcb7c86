/** Puzzles on matrices. */

import { at, list, sum, table } from "./arrays";
import type { Random } from "./random";
import { type Design, input, output, type Round, roundUp, TRAFFIC, traffic, WORD } from "./round";

export const transpose: Design = {
  id: "transpose",
  title: "Transposition",
  kernel: "transpose",
  goals: [
    "What is in row `y` and column `x` of the matrix goes to row `x` and column `y` of `out`.",
    ["At most twice as many bytes are fetched as the two buffers hold.", "bytes-fetched"],
    ["There are no bank conflicts.", "bank-conflicts"],
  ],
  round(random, scale) {
    const [width, height] = [32 * (scale % 2 ? 2 : 1), 32 * Math.min(scale, 3)];
    // Stripes under the noise let a picture of it show which way round it is.
    const matrix = table(width, height, (x, y) => 10 * x + (y % 8 < 4 ? 300 : 0) + random.integer(0, 99));
    const out = table(height, width, (x, y) => at(matrix[x], y));
    return {
      cover: [width, height],
      group: [32, 32],
      args: [input("matrix", matrix, "int"), output("out", out, "int"), width, height],
      max: { "bytes-fetched": 2 * WORD * (2 * width * height), "bank-conflicts": 0 },
    };
  },
};

const PRODUCT = "`c` is the matrix product of `a` and `b`.";

function multiplication(random: Random, [m, k, n]: readonly [number, number, number], tile: number): Round {
  const [a, b] = [list(m, () => random.halves(k)), list(k, () => random.halves(n))];
  const c = table(n, m, (x, y) => sum(list(k, (i) => at(a[y], i) * at(b[i], x))));
  return { cover: [n, m], group: [tile, tile], args: [input("a", a), input("b", b), output("c", c), m, k, n] };
}

export const product: Design = {
  id: "product",
  title: "Matrix product",
  kernel: "multiply",
  goals: [PRODUCT],
  round(random, scale) {
    const [m, n] = [random.ragged(scale % 2 ? scale : scale + 2, 4), random.ragged(scale + 1, 4)];
    return multiplication(random, [m, 4 * scale + random.integer(0, 2), n], 4);
  },
};

export const tiledProduct: Design = {
  id: "tiled-product",
  title: "Tiled matrix product",
  kernel: "multiply",
  goals: [PRODUCT, ["Global memory is read at most twice as much as tiles of 8 by 8 need.", ...TRAFFIC]],
  round(random, scale) {
    const [m, n] = [random.ragged(scale % 2 ? scale : scale + 2, 8), random.ragged(scale + 1, 8)];
    const k = random.ragged(scale + 2, 8);
    const tileReads = roundUp(m, 8) * roundUp(n, 8) * 2 * Math.ceil(k / 8);
    return { ...multiplication(random, [m, k, n], 8), max: traffic(2 * tileReads + m * n) };
  },
};
