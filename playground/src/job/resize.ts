/** When a file gives a buffer another shape, whatever had the old one follows it. */

import type { Signature } from "../engine/protocol";
import { globalSize, product, sizeByName } from "./defaults";
import * as toml from "./toml";
import type { Table } from "./toml";

const same = (a: readonly number[], b: readonly number[]): boolean => a.join() === b.join();

function resizedLaunch(launch: Table, signature: Signature | undefined, from: number[], to: number[]): Table {
  const kernel = toml.kernelOf(launch, signature);
  const global = globalSize(launch, kernel);
  // A range of one dimension covers data of any shape.
  const [covered, range] = global.length === 1 ? [[product(from)], [product(to)]] : [from, to];
  if (!kernel || !same(global, covered)) return launch;
  const local = toml.sizes(launch.local);
  const divides = local.length === range.length && local.every((size, axis) => (range[axis] ?? 0) % size === 0);
  // A size that the module fixes is reached by rounding up, as a host program would.
  const rounded = range.map(
    (size, axis) => Math.ceil(size / (kernel.local?.[axis] ?? 1)) * (kernel.local?.[axis] ?? 1),
  );
  const args = toml.argumentsOf(launch, kernel).map((argument, index) => {
    const name = kernel.params[index]?.name ?? "";
    const isSize = typeof argument === "bigint" && Number(argument) === sizeByName(name, covered);
    return isSize ? toml.ofSizes([sizeByName(name, range) ?? 1]) : argument;
  });
  const sized = { global: toml.ofSizes(rounded), groups: undefined, local: divides ? launch.local : undefined };
  return toml.withArguments({ ...launch, ...sized }, kernel, args);
}

/** Shapes have the slowest axis first. What was expected of the old data is dropped. */
export function resized(job: Table, signature: Signature | undefined, from: number[], to: number[]): Table {
  const buffers = Object.entries(toml.table(job.buffers)).map(([name, value]): [string, Table] => {
    const buffer = toml.table(value);
    const isListed = ["values", "hex", "file"].some((key) => buffer[key] !== undefined);
    const follows = !isListed && same(toml.sizes(buffer.shape ?? buffer.len), from);
    return [name, follows ? { ...buffer, ...toml.shaped(toml.ofSizes(to)) } : buffer];
  });
  const launch = toml.tables(job.launch).map((it) => resizedLaunch(it, signature, from.toReversed(), to.toReversed()));
  const expect = toml.tables(job.expect).filter(({ buffer }) => buffer === undefined);
  return { ...job, buffers: Object.fromEntries(buffers), launch, expect: expect.length > 0 ? expect : undefined };
}
