/** A project as a zip file, which holds a job that `spirloom run` takes. */

import { unzipSync, zipSync } from "fflate";

import type { Bytes, Signature } from "../engine/protocol";
import { readJob, type Table, tables, writtenBuffers } from "../job/toml";
import { rewriteJob, writeJob } from "../job/write";
import { bytesOf, MAX_BYTES, plainName, type Project, staysInside, textOf } from "./project";

/** The job, made to save its results if it shows none, and to save nothing outside its folder. */
function withOutputs(text: string, signature: Signature | undefined): string {
  const job = readJob(text);
  if (!job) return text;
  const outputs = tables(job.output);
  if (outputs.length === 0 && job.output === undefined) {
    const output = writtenBuffers(job, signature).map((buffer) => ({ buffer, file: `${plainName(buffer)}.out.csv` }));
    return output.length > 0 ? `${text.trimEnd()}\n\n${writeJob({ output })}` : text;
  }
  const strays = outputs.filter((it): it is Table & { file: string } => {
    return typeof it.file === "string" && !staysInside(it.file);
  });
  for (const output of strays) output.file = plainName(output.file);
  return strays.length > 0 ? rewriteJob(text, job) : text;
}

export function pack(project: Project, signature: Signature | undefined): Bytes {
  const files = new Map(project.files).set(project.job, withOutputs(textOf(project, project.job), signature));
  const entries = [...files].map(([name, contents]) => [name, bytesOf(contents)] as const);
  return Uint8Array.from(zipSync(Object.fromEntries(entries)));
}

export function unpack(zip: Bytes): [string, Bytes][] {
  let total = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    total += originalSize;
    if (total > MAX_BYTES) throw new Error(`it unpacks to more than ${MAX_BYTES >> 20} MiB`);
    return staysInside(name) && !/(^|\/)(\.|__MACOSX\/)/.test(name);
  };
  return Object.entries(unzipSync(zip, { filter })).map(([name, bytes]) => [name, Uint8Array.from(bytes)]);
}

/** Has the browser save a file. */
export function offer(name: string, bytes: Bytes | string): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
