/** What a launch and its arguments start as: something that is likely to run, and to show what the kernel does. */

import type { Kernel, Param } from "../engine/protocol";
import { ofSizes, shaped, sizes, type Table, type Value } from "./toml";

/** The global and the local size for ranges of one, two and three dimensions. */
const RANGES = [
  { global: [256], local: [64] },
  { global: [64, 64], local: [8, 8] },
  { global: [16, 16, 16], local: [4, 4, 4] },
] as const;

export const product = (list: readonly number[]): number => list.reduce((a, b) => a * b, 1);

/** How many dimensions a source seems to use. */
export function dimensionsIn(source: string): number {
  const asks = (axis: number): boolean => new RegExp(`get_(global|local|group)_id\\s*\\(\\s*${axis}`).test(source);
  return asks(2) ? 3 : asks(1) ? 2 : 1;
}

/** A range with at least so many dimensions. */
export function defaultRange(kernel: Kernel, dimensions: number): Table {
  const last = Math.max(dimensions - 1, kernel.local?.findLastIndex((size) => size > 1) ?? 0);
  const { global, local } = RANGES[last] ?? RANGES[0];
  if (!kernel.local) return { global: ofSizes(global), local: ofSizes(local) };
  const fixed = kernel.local.slice(0, last + 1);
  const groups = fixed.map((size, axis) => Math.ceil((global[axis] ?? 1) / size));
  if (kernel.is_shader) return { groups: ofSizes(groups) };
  return { global: ofSizes(groups.map((count, axis) => count * (fixed[axis] ?? 1))) };
}

/** The work-items along each axis of a launch. */
export function globalSize(launch: Table, kernel: Kernel | undefined): number[] {
  const local = launch.local === undefined ? (kernel?.local ?? []) : sizes(launch.local);
  if (launch.groups === undefined) return sizes(launch.global);
  const groups = sizes(launch.groups);
  const axes = Math.max(groups.length, local.findLastIndex((size) => size > 1) + 1);
  return Array.from({ length: axes }, (_, axis) => (groups[axis] ?? 1) * (local[axis] ?? 1));
}

export function defaultBuffer(param: Param, global: readonly number[]): Table {
  const { type, members, fixed_len: fixed, len_per_item: each } = param;
  if (param.kind === "buffer" && each === 0 && !param.is_written && members.length > 0) {
    // A shader's uniform block holds what a kernel's scalar arguments would.
    const values = members.map(({ name }) => ofSizes([sizeByName(name, global) ?? 1]));
    if (
      members.every((member) => /^(u?int|float|double)$/.test(member.type)) &&
      values.length === fixed * Math.max(param.count, 1)
    ) {
      return { type, values };
    }
    return { type, len: ofSizes([fixed]), fill: 1n };
  }
  let shape = global.toReversed();
  // Six square layers will also do for a cube.
  if (param.kind === "image" && shape.length !== param.count) shape = [6, 16, 16].slice(-param.count);
  if (param.kind === "buffer" && (fixed !== 0 || each !== 1)) shape = [Math.ceil(fixed + each * product(shape))];
  const isWide = [type].flat().every((name) => /^(u?int|u?long|float|double|pad)/.test(name));
  const contents = isWide ? { range: {} } : { random: { seed: 1n } };
  return { type, ...shaped(ofSizes(shape)), ...(param.is_written || type === "bytes" ? {} : contents) };
}

/** The size that a parameter's name suggests, in a range of this size. */
export function sizeByName(name: string, global: readonly number[]): number | undefined {
  if (/^(n|len|length|size|count)$/i.test(name)) return product(global);
  if (/^(w|width|cols|columns|side)$/i.test(name)) return global[0];
  return /^(h|height|rows)$/i.test(name) ? global[1] : undefined;
}

/** An argument for a parameter. `buffer` is the name of the one that it is to have, if it takes one. */
export function defaultArgument(param: Param, launch: Table, kernel: Kernel, buffer: string): Value {
  switch (param.kind) {
    case "buffer":
      return buffer;
    case "image":
      return { image: buffer, channel: param.channel ?? undefined };
    case "sampler":
      return { sampler: {} };
    case "local": {
      const local = launch.local === undefined ? (kernel.local ?? [256]) : sizes(launch.local);
      return { local: ofSizes([product(local) * Math.max(param.size, 1)]) };
    }
    case "value":
      if (param.count > 1) return Array<bigint>(param.count).fill(1n);
      return ofSizes([sizeByName(param.name, globalSize(launch, kernel)) ?? 1]);
  }
}
