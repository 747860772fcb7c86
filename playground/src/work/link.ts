/** A project in a link: JSON, in gzip, in base64. It follows the `#`, so no server sees it. */

import { strFromU8, strToU8 } from "fflate";

import type { Bytes } from "../engine/protocol";
import { data, MAX_BYTES, type Project, staysInside, texts } from "./project";

/** Browsers refuse addresses of a megabyte or two. */
const MAX_LENGTH = 1_000_000;

const toBase64 = (bytes: Uint8Array): string => btoa(strFromU8(bytes, true));
const fromBase64 = (text: string): Bytes => Uint8Array.from(strToU8(atob(text), true));

export async function encodeLink({ title, job, files, puzzle }: Project): Promise<string> {
  const binary = data(files).map(([name, bytes]) => [name, toBase64(bytes)]);
  const json = JSON.stringify({ format: 1, title, job, puzzle, texts: texts(files), data: binary });
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const text = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  if (text.length > MAX_LENGTH) {
    throw new Error("These files are too large for a link. Download the job, and share that file instead.");
  }
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(text: string): Promise<unknown> {
  let length = 0;
  const bounded = new TransformStream<Bytes, Bytes>({
    transform(chunk, output) {
      length += chunk.length;
      if (length > MAX_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const packed = new Blob([fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded)).json();
}

function named(files: unknown): [string, string][] {
  return (files as unknown[][]).map(([name, text]) => {
    if (typeof name !== "string" || typeof text !== "string" || !staysInside(name)) throw new TypeError();
    return [name, text];
  });
}

export async function decodeLink(text: string): Promise<Project> {
  try {
    // Mail and chat programs take the punctuation after a link for part of it.
    const link = (await unpack(text.replace(/[.,;:!?)\]>]+$/, ""))) as Record<string, unknown>;
    const { format, title, job, puzzle } = link;
    if (format !== 1 || typeof title !== "string" || typeof job !== "string") throw new TypeError();
    const binary = named(link.data).map(([name, digits]) => [name, fromBase64(digits)] as const);
    const files = new Map<string, string | Bytes>([...named(link.texts), ...binary]);
    if (typeof files.get(job) !== "string") throw new TypeError();
    return { title: title.slice(0, 100), job, files, ...(typeof puzzle === "string" && { puzzle }) };
  } catch {
    throw new Error("This link is damaged or cut short, so it was not opened. Your own work is as you left it.");
  }
}
