import { expect, test, vi } from "vitest";

import { Abandoned, type Engine } from "../src/engine/engine";
import { Task } from "../src/engine/task";

test("a job whose place has been taken cannot stop the one that took it", async () => {
  const call = vi.fn(() => Promise.resolve({ answer: {}, attachments: [] }));
  const engine = { call, hurry: vi.fn() } as unknown as Engine;
  const project = { title: "", job: "", files: new Map() };
  const first = new Task(engine, project, "run");
  const slice = first.advance().catch((error: unknown) => error);
  first.stop();
  await new Task(engine, project, "check").advance();
  expect(await slice).toBeInstanceOf(Abandoned);
  expect(call.mock.calls.slice(2)).toEqual([["advance", { stop: false }]]);
});
