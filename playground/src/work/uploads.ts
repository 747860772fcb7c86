/** Makes a project of the files that a user opens. */

import type { Bytes } from "../engine/protocol";
import { writeJob } from "../job/write";
import { unpack } from "./archive";
import { type Contents, MAX_BYTES, normalPath, type Project, stem } from "./project";

const TEXT = /\.(cl|clh|h|inc|toml|comp|glsl|wgsl|hlsl|slang|spvasm)$/i;

/** What can be a job's module, the likeliest first. The module itself says what to do about the last kind. */
const MODULES = [/\.spv$/i, /\.cl$/i, /\.(comp|glsl|wgsl|hlsl|slang|spvasm)$/i];

/** Text as editors save it: in UTF-8 or UTF-16, with or without a byte-order mark, and with any line ending. */
function decode(bytes: Bytes): string {
  const mark = `${bytes[0] ?? 0},${bytes[1] ?? 0}`;
  const encoding = mark === "255,254" ? "utf-16le" : mark === "254,255" ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r{0,2}\n|\r/g, "\n");
}

export async function readFile(file: File): Promise<Bytes> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than the playground's ${MAX_BYTES >> 20} MiB.`);
  return new Uint8Array(await file.arrayBuffer());
}

async function contents(file: File): Promise<[string, Bytes][]> {
  const bytes = await readFile(file);
  try {
    return /\.zip$/i.test(file.name) ? unpack(bytes) : [[file.name, bytes]];
  } catch (error) {
    throw new Error(`${file.name} cannot be unpacked: ${(error as Error).message}.`, { cause: error });
  }
}

/** A project whose job is yet to be fitted to its module. */
export function bareProject(title: string, module: string, files: ReadonlyMap<string, Contents>): Project {
  const job = writeJob({ format: 1n, module });
  return { title, job: "job.toml", files: new Map(files).set("job.toml", job), basis: { kernels: [] } };
}

export async function projectOf(uploads: readonly File[]): Promise<Project> {
  const found = (await Promise.all(uploads.map(contents))).flat().map(([name, bytes]) => {
    return [normalPath(name), TEXT.test(name) ? decode(bytes) : bytes] as const;
  });
  const main = [/\.toml$/i, ...MODULES].flatMap((kind) => found.filter(([name]) => kind.test(name)))[0]?.[0];
  if (main === undefined) {
    throw new Error(
      "Open OpenCL C (.cl), a SPIR-V module (.spv), a job (.toml) with its files, or a zip of those. " +
        "Pictures and CSV files are loaded into a buffer, under Inputs.",
    );
  }
  const folder = main.slice(0, main.lastIndexOf("/") + 1);
  const inside = found.filter(([name]) => name.startsWith(folder));
  const files = new Map(inside.map(([name, held]) => [name.slice(folder.length), held]));
  const name = main.slice(folder.length);
  if (!/\.toml$/i.test(name)) return bareProject(stem(name), name, files);
  return { title: stem(name === "job.toml" ? (uploads[0]?.name ?? name) : name), job: name, files };
}
