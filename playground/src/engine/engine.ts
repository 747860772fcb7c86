/** A worker as the page sees it. It holds none of the user's work, so it can be replaced at any time. */

import { bytesOf, type Files } from "../work/project";
import { compiledModule } from "./load";
import type { Answer, Bytes, Calls } from "./protocol";

/** How long a worker that has been told to hurry may take over its request. */
const PATIENCE_MS = 1000;

/** A module's memory never shrinks, so a worker that has grown past this is not kept. */
const KEPT_MEMORY = 256 << 20;

/** The request was given up, and its worker with it. */
export class Abandoned extends Error {
  override message = "That took too long, and was stopped.";
}

export interface Reply<T> {
  answer: T;
  attachments: Bytes[];
}

export class Engine {
  private worker: Worker | undefined;
  private memory = 0;
  private queue: Promise<unknown> = Promise.resolve();
  /** Fails the request that the worker has. */
  private fail: ((error: Error) => void) | undefined;

  /** Asks, once the earlier requests have been answered. */
  call<K extends keyof Calls>(call: K, args: Calls[K][0], files: Files = new Map()): Promise<Reply<Calls[K][1]>> {
    const request = JSON.stringify({ call, ...args, files: [...files.keys()] });
    const asked = this.queue.then(() => this.ask([request, ...files.values()].map(bytesOf)));
    this.queue = asked.catch(() => undefined);
    return asked.then((attachments) => {
      return { answer: JSON.parse(new TextDecoder().decode(attachments.pop())) as Calls[K][1], attachments };
    });
  }

  /** Abandons the request that the worker has, unless that is answered soon. A build cannot be stopped otherwise. */
  hurry(): void {
    const fail = this.fail;
    setTimeout(() => {
      if (this.fail === fail) fail?.(new Abandoned());
    }, PATIENCE_MS);
  }

  /** Gives back the memory of a worker that has no job and has grown large. */
  trim(): void {
    if (!this.fail && this.memory > KEPT_MEMORY) this.discard();
  }

  private discard(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.memory = 0;
  }

  private async ask(parts: Bytes[]): Promise<Bytes[]> {
    const module = await compiledModule();
    if (!this.worker) {
      this.worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
      this.worker.postMessage(module);
    }
    const worker = this.worker;
    return new Promise((resolve, reject) => {
      this.fail = (error) => {
        this.fail = undefined;
        this.discard();
        reject(error);
      };
      worker.onerror = () => this.fail?.(new Error("Spirloom's engine could not be started. Try again."));
      worker.onmessage = ({ data }: MessageEvent<Answer>) => {
        if ("crash" in data) {
          this.fail?.(new Error(`The engine gave up, and has been restarted. Your work is safe.\n${data.crash}`));
          return;
        }
        this.fail = undefined;
        this.memory = data.memory;
        resolve(data.parts);
      };
      worker.postMessage(parts);
    });
  }
}
