/** When a buffer's data or a range gets another size, whatever had the old one follows it. */

import type { Kernel, Signature } from "../engine/protocol";
import { holdsData } from "./contents";
import { globalSize, product, sizeByName } from "./defaults";
import * as toml from "./toml";
import type { Table, Value } from "./toml";

/** What is known of a job's module. */
export interface Module {
  signature: Signature | undefined;
  /** Whether its results may depend on the size of a work-group. */
  usesGroups: boolean;
}

/** Errs towards yes. The text may be OpenCL C, a shader or a listing. */
export function usesGroups(source: string): boolean {
  return /local|(?<!crosswork)group|barrier/i.test(source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, ""));
}

const same = (a: readonly number[], b: readonly number[]): boolean => a.join() === b.join();

const roundedUp = (range: readonly number[], local: readonly number[]): number[] =>
  range.map((size, axis) => Math.ceil(size / (local[axis] ?? 1)) * (local[axis] ?? 1));

const shapeOf = (buffer: Table): number[] => toml.sizes(buffer.shape ?? buffer.len);

/** The launch with arguments such as `n` and `width` for another range, or itself if it has none. */
function withSizes(launch: Table, kernel: Kernel, from: number[], to: number[]): Table {
  const given = toml.argumentsOf(launch, kernel);
  const sizes = kernel.params.map(({ name }, at) => {
    const isSize = typeof given[at] === "bigint" && Number(given[at]) === sizeByName(name, from);
    return isSize ? toml.ofSizes([sizeByName(name, to) ?? 1]) : undefined;
  });
  const args = given.map((argument, at) => sizes[at] ?? argument);
  return sizes.some((size) => size !== undefined) ? toml.withArguments(launch, kernel, args) : launch;
}

function resizedLaunch(launch: Table, module: Module, from: number[], to: number[]): Table {
  const kernel = toml.kernelOf(launch, module.signature);
  const global = globalSize(launch, kernel);
  const local = kernel?.local ?? toml.sizes(launch.local);
  // A range of one dimension covers data of any shape.
  const [covered, range] = global.length === 1 ? [[product(from)], [product(to)]] : [from, to];
  if (!kernel || !(same(global, covered) || same(global, roundedUp(covered, local)))) return launch;
  const sized: Table = { ...withSizes(launch, kernel, covered, range), groups: undefined };
  const divides = local.length === range.length && same(range, roundedUp(range, local));
  if (!divides && !kernel.local && !module.usesGroups)
    return { ...sized, global: toml.ofSizes(range), local: undefined };
  // The groups keep their size. The range is rounded up to them, as a host program would, for a kernel that is told
  // where the data ends. For another, the job is refused until the user has chosen a size that divides.
  const isRounded = kernel.local !== null || sized.args !== launch.args;
  return { ...sized, global: toml.ofSizes(isRounded ? roundedUp(range, local) : range) };
}

/** Shapes have the slowest axis first. What was expected of the old data is dropped. */
export function resized(job: Table, module: Module, from: number[], to: number[]): Table {
  const buffers = Object.entries(toml.table(job.buffers)).map(([name, value]): [string, Table] => {
    const buffer = toml.table(value);
    const follows = !holdsData(buffer) && same(shapeOf(buffer), from);
    return [name, follows ? { ...buffer, ...toml.shaped(toml.ofSizes(to)) } : buffer];
  });
  const launch = toml.tables(job.launch).map((it) => resizedLaunch(it, module, from.toReversed(), to.toReversed()));
  const expect = toml.tables(job.expect).filter(({ buffer }) => buffer === undefined);
  return { ...job, buffers: Object.fromEntries(buffers), launch, expect: expect.length > 0 ? expect : undefined };
}

/**
 * Gives a launch another `global` or `groups`. Its buffers and size arguments that matched the range follow, and so do
 * the launches that had that range over one of those buffers. Nothing follows if one holds data, whose size is fixed.
 * `shapes` has those of the buffers that do.
 */
export function withExtent(
  job: Table,
  signature: Signature | undefined,
  index: number,
  extent: Record<string, Value>,
  shapes: ReadonlyMap<string, number[]>,
): Table {
  const launches = toml.tables(job.launch);
  const launch = launches[index] ?? {};
  const rangeOf = (it: Table): number[] => globalSize(it, toml.kernelOf(it, signature));
  const [from, to] = [rangeOf(launch), rangeOf({ ...launch, ...extent })];
  const alone = toml.withLaunch(job, index, { ...launch, ...extent });
  // A single work-item loops over its data, and a buffer of one element is no match for it.
  if (product(from) === 1) return alone;
  if (to.length === 0 || to.length > 3 || !to.every((size) => Number.isSafeInteger(size) && size > 0)) return alone;

  const buffers = { ...toml.table(job.buffers) };
  const [moved, joined] = [new Set<string>(), new Set([launch])];
  // The loop comes to the launches that it adds, too.
  for (const member of joined) {
    for (const name of toml.buffersOf(member).filter((it) => !moved.has(it))) {
      const buffer = toml.table(toml.own(buffers, name));
      const shape = shapeOf(buffer);
      if (holdsData(buffer)) {
        if (product(shapes.get(name) ?? from) === product(from)) return alone;
      } else if (same(shape, from.toReversed()) || same(shape, [product(from)])) {
        const isFlat = shape.length < from.length;
        buffers[name] = { ...buffer, ...toml.shaped(toml.ofSizes(isFlat ? [product(to)] : to.toReversed())) };
        moved.add(name);
        for (const it of launches) if (toml.buffersOf(it).includes(name) && same(rangeOf(it), from)) joined.add(it);
      }
    }
  }
  const followed = launches.map((it) => {
    const kernel = toml.kernelOf(it, signature);
    if (!joined.has(it)) return it;
    const range = it === launch ? extent : { global: toml.ofSizes(to), groups: undefined };
    return { ...(kernel ? withSizes(it, kernel, from, to) : it), ...range };
  });
  return { ...job, buffers, launch: followed };
}
