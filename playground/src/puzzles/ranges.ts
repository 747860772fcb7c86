/** Puzzles in which each work-item works alone. */

import { at, blocks, list, table } from "./arrays";
import { type Design, input, output, WORD } from "./round";

export const map: Design = {
  id: "map",
  title: "Map",
  kernel: "to_fahrenheit",
  goals: ["Each element of `fahrenheit` is 9/5 of the same element of `celsius`, plus 32."],
  round(random, scale) {
    const celsius = random.halves(8 * scale ** 2).map((half) => 5 * half);
    const fahrenheit = celsius.map((degrees) => (degrees * 9) / 5 + 32);
    return {
      cover: [celsius.length],
      group: [8],
      args: [input("celsius", celsius), output("fahrenheit", fahrenheit)],
    };
  },
};

export const zip: Design = {
  id: "zip",
  title: "Zip",
  kernel: "fade",
  goals: ["Each element of `out` lies the share `t` of the way from `a` to `b`."],
  round(random, scale) {
    const n = 8 * scale ** 2;
    const [a, b, t] = [random.halves(n), random.halves(n), (2 * random.integer(0, 3) + 1) / 8];
    const out = a.map((from, i) => (1 - t) * from + t * at(b, i));
    return { cover: [n], group: [8], args: [input("a", a), input("b", b), output("out", out), t] };
  },
};

export const guard: Design = {
  id: "guard",
  title: "Guard",
  kernel: "rise",
  goals: ["`out[i]` is `a[i + 1] - a[i]`, for each pair of neighbours in `a`."],
  round(random, scale) {
    const a = random.halves(random.ragged(2 * scale ** 2, 8));
    const out = a.slice(1).map((next, i) => next - at(a, i));
    return { cover: [a.length], group: [8], args: [input("a", a), output("out", out), a.length] };
  },
};

export const grid: Design = {
  id: "grid",
  title: "Two dimensions",
  kernel: "mirror",
  goals: ["`out` is the picture with left and right exchanged."],
  round(random, scale) {
    const [width, height] = [random.ragged(scale + 1, 4), random.ragged(scale % 2 ? scale : 2 * scale, 4)];
    const picture = list(height, () => random.halves(width));
    const out = picture.map((row) => [...row].reverse());
    return {
      cover: [width, height],
      group: [4, 4],
      args: [input("picture", picture), output("out", out), width, height],
    };
  },
};

export const broadcast: Design = {
  id: "broadcast",
  title: "Broadcast",
  kernel: "outer",
  goals: ["The element of `out` in row `y` and column `x` is `down[y] * across[x]`."],
  round(random, scale) {
    const across = random.halves(random.ragged(scale + 1, 4));
    const down = random.halves(random.ragged(scale % 2 ? scale : 2 * scale, 4));
    const out = table(across.length, down.length, (x, y) => at(down, y) * at(across, x));
    return {
      cover: [across.length, down.length],
      group: [4, 4],
      args: [input("across", across), input("down", down), output("out", out), across.length, down.length],
    };
  },
};

export const stride: Design = {
  id: "stride",
  title: "More data than work-items",
  kernel: "square",
  goals: [
    "Each of the `n` elements of `out` is the square of the same element of `a`.",
    [
      "Neighbours touch neighbouring elements: at most twice as many bytes are fetched as the two buffers hold.",
      "bytes-fetched",
    ],
  ],
  round(random, scale) {
    const items = 32 * scale;
    const a = random.halves(random.ragged(4 + scale, items));
    const out = a.map((value) => value ** 2);
    return {
      cover: [items],
      group: [32],
      args: [input("a", a), output("out", out), a.length],
      max: { "bytes-fetched": 2 * WORD * (a.length + out.length) },
    };
  },
};

export const groups: Design = {
  id: "groups",
  title: "Work-groups",
  kernel: "rebase",
  goals: ["Each element of `out` is that of `a`, less the first of its group's block, plus its group's level."],
  round(random, scale) {
    const [size, count] = [2 << scale, scale + random.integer(2, 3)];
    const [a, levels] = [random.halves(size * count), random.halves(count)];
    const out = blocks(a, size).flatMap((block, g) => block.map((value) => value - at(block, 0) + at(levels, g)));
    return { cover: [a.length], group: [size], args: [input("a", a), input("levels", levels), output("out", out)] };
  },
};
