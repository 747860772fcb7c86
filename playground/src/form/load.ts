/** Gives a buffer the contents of a file. The job crate's own readers say what is in it. */

import type { Bytes, Preparation } from "../engine/protocol";
import { NO_CONTENTS } from "../job/contents";
import { globalSize } from "../job/defaults";
import { resized, usesGroups } from "../job/resize";
import * as toml from "../job/toml";
import type { Table } from "../job/toml";
import { writeJob } from "../job/write";
import { analysed, analysis, analyst } from "../state/analysis";
import { documents } from "../state/documents";
import { tell } from "../state/notices";
import { job, origin, project, setJob, signature } from "../state/workspace";
import { toPng } from "../work/pictures";
import { normalPath, plainName, stem } from "../work/project";
import { readFile } from "../work/uploads";

/** A job of one buffer, which is read and never run. */
export function jobOf(buffer: Table): string {
  return writeJob({ module: "", buffers: { data: buffer }, launch: { global: 1n } });
}

async function read(buffer: Table, name: string, bytes: Bytes): Promise<Preparation> {
  const files = new Map<string, string | Bytes>([[name, bytes]]).set("job.toml", jobOf({ ...buffer, file: name }));
  return (await analyst.call("prepare", { job: "job.toml" }, files)).answer;
}

/** A name that no other buffer's file has. */
function freeName(wanted: string, own: string): string {
  let name = plainName(wanted);
  while (name !== own && project.value.files.has(name)) name = `_${name}`;
  return name;
}

/** For a data file, the shape that the rest of the job was last sized for. A file that is refused leaves it as it was. */
const sizedFor = new WeakMap<Bytes, number[] | undefined>();

/** The shape that a buffer was found to have. If its file was refused, that of the range which is run over it. */
function shapeOf(buffer: string): number[] | undefined {
  const launch = toml.tables(job.value?.launch).find((it) => toml.buffersOf(it).includes(buffer));
  const found = analysis.value?.buffers.find(({ name }) => name === buffer)?.shape;
  return found ?? (launch && globalSize(launch, toml.kernelOf(launch, signature.value)).toReversed());
}

const UNEVEN = "The local size does not divide the new range. The kernel uses its groups, so choose one that suits it.";

const isEven = ({ global, local }: Table): boolean =>
  toml.sizes(global).every((size, axis) => size % (toml.sizes(local)[axis] ?? 1) === 0);

/** The job, sized for what was found in a file. */
function following(before: Table, bytes: Bytes, { buffers }: Preparation): Table {
  const [from, to] = [sizedFor.get(bytes), buffers[0]?.shape];
  if (to) sizedFor.set(bytes, to);
  const sources = documents.value.filter(({ name }) => name !== project.value.job);
  const module = { signature: signature.value, usesGroups: sources.some(({ text }) => usesGroups(text)) };
  if (!from || !to) return before;
  const after = resized(before, module, from, to);
  if (toml.tables(before.launch).every(isEven) && !toml.tables(after.launch).every(isEven)) tell(UNEVEN);
  return after;
}

/** Sizes the job for a buffer whose file has been given other settings. */
export async function reread(bufferName: string): Promise<void> {
  const buffer = toml.table(toml.own(job.value?.buffers, bufferName));
  const name = normalPath(toml.text(buffer.file));
  const bytes = project.value.files.get(name);
  if (typeof bytes !== "object") return;
  if (!sizedFor.has(bytes)) sizedFor.set(bytes, shapeOf(bufferName));
  const found = await read(buffer, name, bytes);
  if (job.value && project.value.files.get(name) === bytes) setJob(following(job.value, bytes, found));
}

export async function loadFile(bufferName: string, file: File): Promise<void> {
  const key = origin.value.key;
  await analysed();
  const old = toml.table(toml.own(job.value?.buffers, bufferName));
  const buffer = { ...old, ...NO_CONTENTS, len: undefined, shape: undefined };
  let [name, bytes] = [freeName(file.name, toml.text(old.file)), await readFile(file)];
  let found = await read(buffer, name, bytes);

  const type = toml.text(old.type);
  if (found.buffers.length === 0 && file.type.startsWith("image/")) {
    const isGrey = !/[34]$/.test(type);
    [name, bytes] = [freeName(`${stem(name)}.png`, toml.text(old.file)), await toPng(file, isGrey)];
    found = await read(buffer, name, bytes);
    if (found.buffers.length > 0)
      tell(`${file.name} was converted to ${isGrey ? "shades of grey" : "a PNG"}, for \`${type}\`.`);
  }

  if (!job.value || origin.value.key !== key) return;
  // A file that is refused is kept all the same: the form says why, and has the settings that may cure it.
  const loaded = toml.withBuffer(job.value, bufferName, { ...buffer, file: name });
  const replaced = project.value.files.get(toml.text(old.file));
  sizedFor.set(bytes, (typeof replaced === "object" ? sizedFor.get(replaced) : undefined) ?? shapeOf(bufferName));
  setJob(following(loaded, bytes, found), [name, bytes]);
}
