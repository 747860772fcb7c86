/** What the page asks of the WebAssembly module, and what it answers. `wasm/src` is the other side. */

import type { Orders, Stop } from "./debugger";
import type { Profile } from "./profile";

export type Id = readonly [number, number, number];

/** A place in a file. Lines and columns count from 1, a column is a byte of UTF-8, and 0 is unknown. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Mark extends Place {
  /** Only the compiler and the reader of jobs give it, and their columns are code points. */
  end_column?: number;
  label: string;
}

/** A work-item that has a part in a problem. */
export interface Party {
  global: Id;
  group: Id;
  action: string | null;
}

/** Some bytes of a buffer or a variable. */
export interface Memory {
  name: string;
  space?: string;
  offset: number;
  size: number;
  region_size: number;
  element_size?: number;
}

/** A compiler's message, a mistake in a job, a fault, an unmet expectation or a finding. */
export interface Problem {
  severity: "error" | "warning";
  /** Its first line stands alone. */
  message: string;
  help?: string | null;
  marks: Mark[];
  class?: string;
  kernel?: string;
  /** How many work-items made it. */
  count?: number;
  work_items?: Party[];
  memory?: Memory | null;
}

export interface Param {
  name: string;
  /** The other names by which a job may give a shader's argument. */
  aliases: string[];
  declaration: string;
  kind: "buffer" | "local" | "value" | "image" | "sampler";
  /** The type of buffer that suits it, and the channel type if it is an image. */
  type: string | string[];
  channel: string | null;
  /** The elements that such a buffer has in any case, and for each work-item. */
  fixed_len: number;
  len_per_item: number;
  /** The members of a shader's block. */
  members: { name: string; type: string }[];
  /** The bytes in what it holds or points to, or 0 if they are not known. */
  size: number;
  /** How many numbers a value or a shader's struct has, or how many axes an image has. */
  count: number;
  is_written: boolean;
}

export interface Kernel {
  name: string;
  params: Param[];
  /** Whether the names of the parameters are the module's own. */
  has_names: boolean;
  /** The work-group size, if the module fixes it. */
  local: Id | null;
  is_shader: boolean;
}

export interface Constant {
  id: number;
  name: string;
  default: string | null;
}

export interface Signature {
  kernels: Kernel[];
}

export interface SourceFile {
  name: string;
  text: string;
}

export interface Inspection {
  problems: Problem[];
  /** There is none if the build failed. */
  signature: Signature | null;
  constants?: Constant[];
  /** For a SPIR-V module, the text that the tools' places refer to. */
  sources: SourceFile[];
}

export interface BufferInfo {
  name: string;
  type: string;
  /** The slowest axis first. */
  shape: number[];
  /** The bytes in an element, and the offset and type of each of its numbers. */
  size: number;
  fields: [number, string][];
}

export interface Preparation {
  problem: Problem | null;
  buffers: BufferInfo[];
}

export type Tool = "run" | "check" | "debug" | "profile";

/** How a job ended. The contents of its buffers come with it. */
export interface Report {
  /** Why it could not be run. */
  error: Problem | null;
  fault: Problem | null;
  was_stopped: boolean;
  has_expectations: boolean;
  unmet: Problem[];
  findings: Problem[];
  profiles: Profile[];
  /** The profiler's counts that the job bounds. */
  counts: { name: string; value: number }[];
  buffers: BufferInfo[];
  milliseconds: number;
}

export interface Progress {
  kernel: string;
  done: number;
  total: number;
}

/** What came of one slice of a job. With neither a stop nor a report, it is still running. Its text comes with it. */
export interface Slice {
  progress?: Progress;
  stop: Stop | null;
  report: Report | null;
}

/** Each request's arguments and answer. Files go with it, and the job is the one that `job` names. */
export interface Calls {
  inspect: [{ job: string }, Inspection];
  prepare: [{ job: string }, Preparation];
  /** Gives the job's first buffer as a file of this name. */
  encode: [{ job: string; name: string }, { problem: Problem | null }];
  start: [{ job: string; tool: Tool }, null];
  advance: [{ stop: boolean; debugger?: Orders }, Slice];
}

export type Bytes = Uint8Array<ArrayBuffer>;

/** To the worker: its module, and then one request at a time, as JSON followed by the files. */
export type Question = WebAssembly.Module | Bytes[];

export type Answer = { parts: Bytes[]; memory: number } | { crash: string };
