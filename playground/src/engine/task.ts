/** One job in a worker, taken a slice at a time. */

import type { Project } from "../work/project";
import type { Orders } from "./debugger";
import { Abandoned, type Engine } from "./engine";
import type { BufferInfo, Bytes, Report, Slice, Tool } from "./protocol";

export interface Buffer extends BufferInfo {
  bytes: Bytes;
}

export interface Ending extends Report {
  buffers: Buffer[];
}

export interface Step extends Slice {
  printed: string;
  report: Ending | null;
}

/** The job that each engine has, or is about to. */
const latest = new WeakMap<Engine, Task>();

export class Task {
  private isStopping = false;
  private readonly decoder = new TextDecoder();
  private readonly started: Promise<unknown>;

  /** Takes the place of any job that the engine has. */
  constructor(
    private readonly engine: Engine,
    project: Project,
    tool: Tool,
  ) {
    latest.set(engine, this);
    engine.hurry();
    this.started = engine.call("start", { job: project.job, tool }, project.files);
  }

  async advance(orders?: Orders): Promise<Step> {
    await this.started;
    if (latest.get(this.engine) !== this) throw new Abandoned();
    const asked = this.engine.call("advance", { stop: this.isStopping, ...(orders && { debugger: orders }) });
    const { answer, attachments } = await asked;
    const printed = this.decoder.decode(attachments.shift(), { stream: !answer.report });
    if (!answer.report) return { ...answer, printed, report: null };
    if (latest.get(this.engine) === this) this.engine.trim();
    const buffers = answer.report.buffers.map((info, at) => ({ ...info, bytes: attachments[at] ?? new Uint8Array() }));
    return { ...answer, printed, report: { ...answer.report, buffers } };
  }

  /** The next slice is the last. One that does not end costs its worker. */
  stop(): void {
    this.isStopping = true;
    this.engine.hurry();
  }
}
