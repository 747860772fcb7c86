/** The worker: passes bytes to the WebAssembly module and back. `wasm/src/exports.rs` is the other side. */

import type { Answer, Bytes, Question } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  call(): void;
}

let instance: Promise<Exports>;
let parts: Bytes[] = [];
let panic: string | undefined;

async function instantiate(module: WebAssembly.Module): Promise<Exports> {
  const copy = (start: number, length: number) => new Uint8Array(exports.memory.buffer, start, length).slice();
  const page = {
    now: () => performance.now(),
    emit: (start: number, length: number) => parts.push(copy(start, length)),
    panicked: (start: number, length: number) => (panic = new TextDecoder().decode(copy(start, length))),
  };
  const exports = (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;
  return exports;
}

async function answer(question: Bytes[]): Promise<Answer> {
  try {
    const exports = await instance;
    for (const part of question) {
      const start = exports.reserve(part.length);
      new Uint8Array(exports.memory.buffer).set(part, start);
    }
    parts = [];
    exports.call();
    return { parts, memory: exports.memory.buffer.byteLength };
  } catch (error) {
    return { crash: panic ?? String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<Question>) => {
  if (!Array.isArray(data)) {
    instance = instantiate(data);
    return;
  }
  void answer(data).then((reply) => {
    postMessage(reply, { transfer: "parts" in reply ? reply.parts.map((part) => part.buffer) : [] });
  });
});
