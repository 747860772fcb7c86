/**
 * Judges each puzzle's starter and the files in its `answers/`, with the site's own worker and WebAssembly module.
 *
 * `right-*.cl` must pass. `wrong-*.cl` must fail with the text that its first line gives. `SEED` changes the inputs.
 */

import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { describe, expect, test, vi } from "vitest";

import { Engine } from "../src/engine/engine";
import { type Ending, Task } from "../src/engine/task";
import { puzzles } from "../src/puzzles";
import { readJob, tables, text } from "../src/job/toml";
import { MODULE, type Puzzle } from "../src/puzzles/puzzle";

const SEED = Number(process.env.SEED ?? 1);
const FOLDER = new URL("../puzzles/", import.meta.url);

vi.mock("../src/engine/load", () => {
  const module = WebAssembly.compile(gunzipSync(readFileSync(new URL("../wasm/built/spirloom.bin", import.meta.url))));
  return { compiledModule: () => module };
});

// The worker's script runs on this thread, and its messages are plain calls.
type Listener = (event: { data: unknown }) => void;
let toWorker: Listener;
vi.stubGlobal("addEventListener", (_: string, listener: Listener) => (toWorker = listener));
vi.stubGlobal(
  "Worker",
  class {
    onmessage?: Listener;
    postMessage(data: unknown) {
      vi.stubGlobal("postMessage", (reply: unknown) => this.onmessage?.({ data: reply }));
      toWorker({ data });
    }
  },
);
await import("../src/engine/worker");
const engine = new Engine();

function project(job: string, source: string) {
  return { title: "", job: "job.toml", files: new Map(Object.entries({ "job.toml": job, [MODULE]: source })) };
}

async function run(job: string, source: string): Promise<Ending> {
  const task = new Task(engine, project(job, source), "run");
  for (;;) {
    const { report } = await task.advance();
    if (report) return report;
  }
}

/** What is said of the first round that fails, or nothing. The source must build. */
async function complaints(puzzle: Puzzle, source: string): Promise<string> {
  for (let round = 0; round < puzzle.rounds; round++) {
    const { error, fault, findings, unmet } = await run(puzzle.job(SEED * puzzle.rounds + round, round), source);
    expect(error).toBeNull();
    const problems = [fault ?? [], findings, unmet].flat();
    if (problems.length > 0) return problems.map((problem) => `${problem.class ?? ""} ${problem.message}`).join("\n");
  }
  return "";
}

test("every folder is a puzzle", () => {
  expect(puzzles.map(({ id }) => id).sort()).toEqual(readdirSync(FOLDER).sort());
});

describe.each(puzzles)("$id", (puzzle) => {
  const names = readdirSync(new URL(`${puzzle.id}/answers/`, FOLDER));
  const read = (name: string) => readFileSync(new URL(`${puzzle.id}/answers/${name}`, FOLDER), "utf8");

  test("a job follows from its seed", () => {
    expect(puzzle.job(SEED, 0)).toBe(puzzle.job(SEED, 0));
    expect(puzzle.job(SEED, 0)).not.toBe(puzzle.job(SEED + 1, 0));
  });

  test("the starter builds with no warning, and fails", async () => {
    const { job, files } = project(puzzle.job(SEED, 0), puzzle.starter);
    const { answer } = await engine.call("inspect", { job }, files);
    expect(answer.problems).toEqual([]);
    expect(await complaints(puzzle, puzzle.starter)).not.toBe("");
  });

  test.each(names.filter((name) => name.startsWith("right-")))("%s passes", async (name) => {
    expect(await complaints(puzzle, read(name))).toBe("");
  });

  test.each(names.filter((name) => !name.startsWith("right-")))("%s fails as it says", async (name) => {
    const reason = /^\/\/ Fails with: (.+)/.exec(read(name))?.[1];
    expect(await complaints(puzzle, read(name))).toContain(reason ?? "a first line with the reason");
  });
});

test("no answer is in the built site", () => {
  const folder = new URL("../dist/assets/", import.meta.url);
  const scripts = readdirSync(folder).filter((name) => name.endsWith(".js"));
  const site = scripts.map((name) => readFileSync(new URL(name, folder), "utf8")).join();
  expect(site).toContain("fahrenheit[i] = celsius[i];");
  expect(site).not.toMatch(/Fails with:|answers\/|celsius\[i\] \* 1\.8f/);
});

test("each bound belongs to a goal", () => {
  for (const puzzle of puzzles) {
    const counts = tables(readJob(puzzle.job(SEED, 0))?.expect).flatMap(({ count }) => text(count) || []);
    expect(
      counts.filter((count) => !puzzle.goalOf(count)),
      puzzle.id,
    ).toEqual([]);
  }
});
