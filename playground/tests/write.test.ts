import { expect, test } from "vitest";

import { readJob, type Table, table, tables, withBuffer, withLaunch } from "../src/job/toml";
import { rewriteJob, writeJob } from "../src/job/write";

const TEXT = `# Above.
module = "k.cl"

[buffers.a]  # The input.
type = "int"
values = [
  1,  # The first.
  2,
]
len = 0x2  # Two.

[[launch]]
global = [2, 1]  # x, y
args = { a = "a", text = "# No comment." }
`;

test("an edit changes only its own place in the text", () => {
  const job = readJob(TEXT) ?? {};
  const edited = withLaunch(job, 0, { ...tables(job.launch)[0], global: [4n, 4n], local: 2n });
  expect(rewriteJob(TEXT, edited)).toBe(`${TEXT.replace("[2, 1]", "[4, 4]")}local = 2\n`);
  expect(rewriteJob(TEXT, withBuffer(job, "b c", { type: "float", range: { step: 1 } }))).toBe(
    TEXT.replace("[[launch]]", '[buffers."b c"]\ntype = "float"\nrange = { step = 1.0 }\n\n[[launch]]'),
  );
});

test("no edit loses a comment, however the job is laid out", () => {
  const layouts = [
    TEXT,
    '# One.\nbuffers.a.type = "int" # Two.\nlaunch = [{ global = 1 }] # Three.',
    '[launch] # One.\nglobal = 1\n[launch.args]\na = "a" # Two.\n[buffers]\na = { type = "int" } # Three.\n',
  ];
  const edits: ((job: Table) => Table)[] = [
    (job) => withBuffer(job, "a", { type: "int", values: [3n] }),
    (job) => withBuffer(job, "b", { type: "int" }),
    (job) => ({ ...job, buffers: { b: table(job.buffers).a } }),
    (job) => ({ ...job, options: "-DN=1", launch: [...tables(job.launch), { global: 2n }] }),
    (job) => ({ ...job, launch: undefined }),
  ];
  const comments = (text: string) => text.match(/# (?!No).*/g)?.sort();
  for (const text of layouts) {
    for (const edit of edits) {
      const job = edit(readJob(text) ?? {});
      expect(readJob(rewriteJob(text, job))).toEqual(job);
      expect(comments(rewriteJob(text, job))).toEqual(comments(text));
    }
  }
});

test("a new job is laid out as the manual's are", () => {
  const job = { buffers: { a: { range: {} } }, launch: [{ args: { t: { local: 4n } } }], format: 1n };
  const text = "format = 1\n\n[buffers.a]\nrange = {}\n\n[[launch]]\nargs = { t = { local = 4 } }\n";
  expect([writeJob(job), rewriteJob("format = 1\n", job)]).toEqual([text, text]);
});
