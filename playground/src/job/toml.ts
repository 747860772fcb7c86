/**
 * A job as the form reads and changes it. It may hold anything, since only the module judges a job. An integer is a
 * `bigint` and any other number a `number`, so that each is written back as it came.
 */

import { parse } from "smol-toml";

import type { Kernel, Signature } from "../engine/protocol";

export type Value = string | bigint | number | boolean | Value[] | Table;

export interface Table {
  [key: string]: Value | undefined;
}

/** Nothing, if the text is not TOML. */
export function readJob(text: string): Table | undefined {
  try {
    return parse(text, { integersAsBigInt: true }) as Table;
  } catch {
    return undefined;
  }
}

export function isTable(value: Value | undefined): value is Table {
  return typeof value === "object" && !Array.isArray(value);
}

export function table(value: Value | undefined): Table {
  return isTable(value) ? value : {};
}

/** A job may give one thing in place of a list of one. */
export function items(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : value === undefined ? [] : [value];
}

export function tables(value: Value | undefined): Table[] {
  return items(value).filter(isTable);
}

export function text(value: Value | undefined): string {
  return typeof value === "string" ? value : "";
}

/** The value under a name that the user chose, which may be one such as `constructor`. */
export function own(from: Value | undefined, name: string): Value | undefined {
  return isTable(from) && Object.hasOwn(from, name) ? from[name] : undefined;
}

export function sizes(value: Value | undefined): number[] {
  return items(value).map((size) => (typeof size === "object" ? NaN : Number(size)));
}

/** Sizes as a job gives them. */
export function ofSizes(list: readonly number[]): Value {
  const whole = list.map((size) => (Number.isSafeInteger(size) ? BigInt(size) : 1n));
  return whole.length === 1 ? (whole[0] ?? 1n) : whole;
}

/** The keys that give a buffer this shape. */
export function shaped(shape: Value | undefined): Table {
  return Array.isArray(shape) ? { len: undefined, shape } : { len: shape, shape: undefined };
}

export function withBuffer(job: Table, name: string, buffer: Table): Table {
  return { ...job, buffers: { ...table(job.buffers), [name]: buffer } };
}

export function withLaunch(job: Table, index: number, launch: Table): Table {
  return { ...job, launch: tables(job.launch).toSpliced(index, 1, launch) };
}

export function kernelOf(launch: Table, signature: Signature | undefined): Kernel | undefined {
  const kernels = signature?.kernels ?? [];
  if (launch.kernel === undefined && kernels.length === 1) return kernels[0];
  return kernels.find((kernel) => kernel.name === launch.kernel);
}

/** What a launch gives to each of a kernel's parameters. */
export function argumentsOf({ args }: Table, kernel: Kernel): (Value | undefined)[] {
  return kernel.params.map(({ name, aliases }, index) => {
    if (!isTable(args)) return items(args)[index];
    return [name, ...aliases].map((it) => own(args, it)).find((value) => value !== undefined);
  });
}

/** The launch with these arguments, by name if the module has names. */
export function withArguments(launch: Table, kernel: Kernel, args: readonly (Value | undefined)[]): Table {
  if (!kernel.has_names) return { ...launch, args: args.map((arg) => arg ?? 0n) };
  return { ...launch, args: Object.fromEntries(kernel.params.map((param, index) => [param.name, args[index]])) };
}

/** The buffer that an argument names, if it is one for a pointer or an image. */
export function bufferName(argument: Value | undefined): string | undefined {
  const name = isTable(argument) ? (argument.image ?? argument.address) : argument;
  return typeof name === "string" ? name : undefined;
}

/** The buffers that a launch names. */
export function buffersOf({ args }: Table): string[] {
  const given = isTable(args) ? Object.values(args) : items(args);
  return given.flat().flatMap((argument) => bufferName(argument) ?? []);
}

/** The buffers that some launch may write to. */
export function writtenBuffers(job: Table, signature: Signature | undefined): string[] {
  const names = tables(job.launch).flatMap((launch) => {
    const kernel = kernelOf(launch, signature);
    const args = kernel ? argumentsOf(launch, kernel) : [];
    return args.flatMap((arg, index) => (kernel?.params[index]?.is_written ? (bufferName(arg) ?? []) : []));
  });
  return [...new Set(names)];
}
