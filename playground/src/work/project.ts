/** A project is a job and the files that it names. Everything that the page runs, saves or shares is one. */

import type { Bytes, Signature } from "../engine/protocol";

/** Text is what the editor can show. Anything else is passed on as it is. */
export type Contents = string | Bytes;
export type Files = ReadonlyMap<string, Contents>;

export interface Project {
  readonly title: string;
  /** The name of the job among the files. */
  readonly job: string;
  readonly files: Files;
  /** The kernels that the job was written for. When the module's differ, the job is fitted to them. */
  readonly basis?: Signature | undefined;
  /** The id of the puzzle that it answers. */
  readonly puzzle?: string | undefined;
}

/** The most bytes in all the files of a project that is opened. */
export const MAX_BYTES = 64 << 20;

export function bytesOf(contents: Contents): Bytes {
  return typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
}

export function textOf(project: Project, name: string): string {
  const contents = project.files.get(name);
  return typeof contents === "string" ? contents : "";
}

export function withFile(project: Project, name: string, contents: Contents): Project {
  return { ...project, files: new Map(project.files).set(name, contents) };
}

export function texts(files: Files): [string, string][] {
  return [...files].filter((file): file is [string, string] => typeof file[1] === "string");
}

export function data(files: Files): [string, Bytes][] {
  return [...files].filter((file): file is [string, Bytes] => typeof file[1] !== "string");
}

export function sameFiles(a: readonly [string, Contents][], b: readonly [string, Contents][]): boolean {
  return a.length === b.length && a.every(([name, contents], i) => name === b[i]?.[0] && contents === b[i][1]);
}

/** A path as the project's files are named: with `/`, and without `.`. */
export function normalPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/(?<=^|\/)(\.\/)+/g, "");
}

/** Whether a file of this name stays in the folder where it is unpacked. */
export function staysInside(path: string): boolean {
  return !/[:\p{Cc}]/u.test(path) && path.split(/[/\\]/).every((part) => !/^[. ]*$/.test(part));
}

/** A name that any file system takes. */
export function plainName(name: string): string {
  return name.replace(/[^\p{L}\p{N}_.-]+/gu, "-").replace(/^[.-]+/, "") || "unnamed";
}

export function stem(path: string): string {
  return path.replace(/^.*\//, "").replace(/\.[^.]*$/, "");
}
