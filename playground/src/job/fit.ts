/** Fits a job to kernels that have changed, keeping every setting that still has a place. */

import type { Kernel, Param, Signature } from "../engine/protocol";
import { holdsData } from "./contents";
import { defaultArgument, defaultBuffer, defaultRange, globalSize } from "./defaults";
import * as toml from "./toml";
import type { Table, Value } from "./toml";

const takesBuffer = (param: Param): boolean => param.kind === "buffer" || param.kind === "image";

/** The position that a parameter had: that of its name, or else the same one if it has only been renamed. */
function formerIndex(param: Param, index: number, kernel: Kernel, former: Kernel): number {
  const byName = former.params.findIndex(({ name }) => name === param.name);
  const isGone = !kernel.params.some(({ name }) => name === former.params[index]?.name);
  return byName < 0 && isGone ? index : byName;
}

/** A buffer whose parameter has another type now. Numbers that were made up for the old type may not fit the new. */
function retyped(buffer: Table, param: Param, global: number[]): Table {
  const { type, range, random } = defaultBuffer(param, global);
  return buffer.range || buffer.random ? { ...buffer, type, range, random } : { ...buffer, type };
}

/** What parameters were last given, with their buffers, by their declarations. One that comes back gets the same. */
export type Memory = ReadonlyMap<string, { argument: Value; buffer: Value | undefined }>;

export function memoryOf(job: Table, signature: Signature | undefined): Memory {
  const entries = toml.tables(job.launch).flatMap((launch) => {
    const kernel = toml.kernelOf(launch, signature);
    const args = kernel ? toml.argumentsOf(launch, kernel) : [];
    return (kernel?.params ?? []).flatMap(({ name, declaration }, at) => {
      const argument = args[at];
      const buffer = toml.own(job.buffers, toml.bufferName(argument) ?? "");
      return argument === undefined ? [] : [[`${name}: ${declaration}`, { argument, buffer }] as const];
    });
  });
  return new Map(entries);
}

/** Makes launch `index` one of `kernel`. It was written for `former`, if for anything. */
export function fitLaunch(
  job: Table,
  index: number,
  kernel: Kernel,
  former: Kernel | undefined,
  dimensions: number,
  memory?: Memory,
): Table {
  let launch: Table = { kernel: kernel.name, ...toml.tables(job.launch)[index] };
  launch.kernel = kernel.name;
  const isRanged = launch.global !== undefined || launch.groups !== undefined;
  if (!isRanged) launch = { ...launch, ...defaultRange(kernel, dimensions) };
  if (kernel.local) launch.local = undefined;
  const given = former ? toml.argumentsOf(launch, former) : [];
  const global = globalSize(launch, kernel);

  const args = kernel.params.map((param, position): Value => {
    const from = former ? formerIndex(param, position, kernel, former) : -1;
    const [was, argument] = [former?.params[from], given[from]];
    if (argument !== undefined && was?.kind === param.kind && was.count === param.count) {
      const name = toml.bufferName(argument) ?? "";
      const buffer = toml.own(job.buffers, name);
      if (takesBuffer(param) && String(was.type) !== String(param.type) && toml.isTable(buffer)) {
        job = toml.withBuffer(job, name, retyped(buffer, param, global));
      }
      return argument;
    }
    const recalled = memory?.get(`${param.name}: ${param.declaration}`);
    if (recalled) {
      const { argument: last, buffer } = recalled;
      const name = toml.bufferName(last) ?? "";
      if (!toml.isTable(buffer) || toml.own(job.buffers, name)) return last;
      // Data is gone from a job only if the user has removed it.
      if (!holdsData(buffer)) {
        job = toml.withBuffer(job, name, buffer);
        return last;
      }
    }
    let name = param.name;
    const clashes = (buffer: Value | undefined) =>
      toml.isTable(buffer) && JSON.stringify(buffer.type) !== JSON.stringify(param.type);
    for (let n = 2; clashes(toml.own(job.buffers, name)); n++) name = `${param.name}${n}`;
    if (takesBuffer(param) && !toml.own(job.buffers, name)) {
      job = toml.withBuffer(job, name, defaultBuffer(param, global));
    }
    return defaultArgument(param, launch, kernel, name);
  });
  return toml.withLaunch(job, index, toml.withArguments(launch, kernel, args));
}

/** The buffers that no launch has, and whose address no buffer holds. */
export function spareBuffers(job: Table): string[] {
  const buffers = toml.table(job.buffers);
  const addressed = Object.values(buffers).flatMap((it) => toml.tables(toml.table(it).addresses).map(({ of }) => of));
  const used = new Set([...toml.tables(job.launch).flatMap(toml.buffersOf), ...addressed]);
  return Object.keys(buffers).filter((name) => !used.has(name));
}

/** Drops some buffers, and what is expected or saved of them. */
export function without(job: Table, names: readonly string[]): Table {
  const kept = (list: Value | undefined) => {
    const rest = toml.tables(list).filter(({ buffer }) => !names.includes(toml.text(buffer)));
    return rest.length > 0 ? rest : undefined;
  };
  const buffers = Object.entries(toml.table(job.buffers)).filter(([name]) => !names.includes(name));
  return { ...job, buffers: Object.fromEntries(buffers), output: kept(job.output), expect: kept(job.expect) };
}

/** Drops the spare buffers, but for those with the user's data, which stay until the user removes them. */
export function pruned(job: Table): Table {
  return without(
    job,
    spareBuffers(job).filter((name) => !holdsData(toml.table(toml.own(job.buffers, name)))),
  );
}

/** Whether a launch still suits a kernel of another name, which has been pasted over its own. */
function suits(job: Table, launch: Table, former: Kernel, next: Kernel, dimensions: number): boolean {
  const shared = toml.argumentsOf(launch, former).filter((_, at) => {
    return next.params.some(({ name, kind }) => name === former.params[at]?.name && kind === former.params[at].kind);
  });
  const hasData = shared.some((it) => holdsData(toml.table(toml.own(job.buffers, toml.bufferName(it) ?? ""))));
  const isAlike = shared.length > 0 && globalSize(launch, former).length === dimensions;
  return hasData || isAlike || shared.length === next.params.length;
}

/** The job, which was written for `basis`, as one for `signature`. It is the same object if nothing has to change. */
export function fit(job: Table, basis: Signature, signature: Signature, dimensions: number, memory?: Memory): Table {
  const [first] = signature.kernels;
  if (!first) return job;
  const launches = toml.tables(job.launch);
  if (launches.length === 0 && basis.kernels.length === 0) return fitLaunch(job, 0, first, undefined, dimensions);
  const fresh = signature.kernels.find(({ name }) => !basis.kernels.some((kernel) => kernel.name === name));

  const fitted = launches.reduce((sofar, launch, index) => {
    const former = toml.kernelOf(launch, basis);
    if (!former) return sofar;
    const kernel = signature.kernels.find(({ name }) => name === former.name);
    const isSame = toml.kernelOf(launch, signature) === kernel && JSON.stringify(kernel) === JSON.stringify(former);
    if (isSame) return sofar;
    const next = kernel ?? fresh ?? first;
    const isRelated = kernel ?? suits(sofar, launch, former, next, dimensions);
    if (isRelated) return fitLaunch(sofar, index, next, former, dimensions, memory);
    return fitLaunch(pruned(toml.withLaunch(sofar, index, {})), index, next, undefined, dimensions);
  }, job);
  return fitted === job ? job : pruned(fitted);
}
