import { unzipSync } from "fflate";
import { expect, test } from "vitest";

import type { Kernel, Param } from "../src/engine/protocol";
import { fit, memoryOf } from "../src/job/fit";
import { doubtOf, readInteger, readNumber, readNumbers, readSizes } from "../src/job/numbers";
import { resized, usesGroups, withExtent } from "../src/job/resize";
import { readJob, type Table } from "../src/job/toml";
import { writeJob } from "../src/job/write";
import { pack } from "../src/work/archive";
import { decodeLink, encodeLink } from "../src/work/link";

/** A kernel of parameters such as `int n` and `float* in`. */
function kernel(name: string, ...declarations: string[]): Kernel {
  const params = declarations.map((declaration): Param => {
    const [type = "", star, own = ""] = declaration.split(/(\*?) /);
    const lengths = { fixed_len: 0, len_per_item: 1, size: 4, count: star ? 0 : 1 };
    const rest = { aliases: [], channel: null, members: [], is_written: own === "out" };
    return { name: own, declaration, kind: star ? "buffer" : "value", type, ...lengths, ...rest };
  });
  return { name, params, has_names: true, local: null, is_shader: false };
}

const OLD = kernel("k", "float* in", "float* out", "int n");
const job = (): Table => ({
  buffers: { a: { type: "float", file: "a.csv" }, b: { type: "float", len: 8n } },
  launch: [{ kernel: "k", global: 8n, local: 4n, args: ["a", "b", 8n] }],
  expect: [{ buffer: "b", fill: 0n }],
});
const fitted = (to: Kernel) => readJob(writeJob(fit(job(), { kernels: [OLD] }, { kernels: [to] }, 1)));

test("arguments keep to their parameters when those move, or are renamed", () => {
  expect(fitted(kernel("k", "int n", "float* out", "float* in"))).toMatchObject({
    launch: [{ global: 8n, args: { n: 8n, out: "b", in: "a" } }],
  });
  expect(fitted(kernel("k", "float* data", "float* out", "int n"))).toMatchObject({
    launch: [{ args: { data: "a" } }],
  });
  expect(fitted(kernel("other", "float* in", "float* out", "int n"))).toMatchObject({
    launch: [{ kernel: "other", global: 8n, args: { in: "a" } }],
  });
});

test("a buffer follows its parameter's type, and goes with it", () => {
  expect(fitted(kernel("k", "float* in", "int* out", "int n"))).toMatchObject({
    buffers: { b: { type: "int", len: 8n } },
  });
  const without = fitted(kernel("k", "float* in", "int n"));
  expect([without?.buffers, without?.expect]).toEqual([{ a: { type: "float", file: "a.csv" } }, undefined]);
});

test("what had a loaded buffer's old size takes its new one", () => {
  expect(readJob(writeJob(resized(job(), { signature: { kernels: [OLD] }, usesGroups: false }, [8], [10])))).toEqual({
    buffers: { a: { type: "float", file: "a.csv" }, b: { type: "float", len: 10n } },
    launch: [{ kernel: "k", global: 10n, args: { in: "a", out: "b", n: 10n } }],
  });
});

test("a file and the settings outlive a pasted kernel, and a parameter that goes and comes back", () => {
  expect(fitted(kernel("twice", "float* in", "float* out", "float gain"))).toMatchObject({
    launch: [{ global: 8n, args: { in: "a", out: "b" } }],
  });
  expect(fitted(kernel("unlike", "int* x"))).toMatchObject({ buffers: { a: { file: "a.csv" } } });

  const [bare, start] = [kernel("k"), { ...job(), launch: [{ kernel: "k", global: 4n, args: ["a", "b", 7n] }] }];
  const emptied = fit(start, { kernels: [OLD] }, { kernels: [bare] }, 1);
  expect(fit(emptied, { kernels: [bare] }, { kernels: [OLD] }, 1, memoryOf(start, { kernels: [OLD] }))).toMatchObject({
    buffers: { a: { file: "a.csv" }, b: { len: 8n } },
    launch: [{ args: { in: "a", out: "b", n: 7n } }],
  });
});

test("a kernel that uses its groups keeps their size when data is loaded", () => {
  const module = { signature: { kernels: [OLD] }, usesGroups: true };
  const loaded = resized(job(), module, [8], [10]);
  expect(loaded).toMatchObject({ launch: [{ global: 12n, local: 4n, args: { n: 10n } }] });
  expect(resized(loaded, module, [10], [3])).toMatchObject({ launch: [{ global: 4n, local: 4n, args: { n: 3n } }] });
  expect(["void k(local float *t)", "void k(global int *a) // A group"].map(usesGroups)).toEqual([true, false]);
});

test("what matched a range follows it, unless data fixes the size", () => {
  const typed = (start: Table) => withExtent(start, { kernels: [OLD] }, 0, { global: [6n, 4n] }, new Map([["a", [8]]]));
  expect(typed({ ...job(), buffers: { a: { len: 3n }, b: { len: 8n } } })).toMatchObject({
    buffers: { a: { len: 3n }, b: { shape: [4n, 6n] } },
    launch: [{ global: [6n, 4n], args: { n: 24n } }],
  });
  expect(typed(job())).toMatchObject({
    buffers: { b: { len: 8n } },
    launch: [{ global: [6n, 4n], args: ["a", "b", 8n] }],
  });
});

test("thousands are read as such, or else refused with the reason", () => {
  const sizes = ["100,000", "1 000", "1\u202f048\u202f576", "1_500", "1,920 x 1,200", "64 64", "8,8"];
  expect(sizes.map(readSizes)).toEqual([100000n, 1000n, 1048576n, 1500n, [1920n, 1200n], [64n, 64n], [8n, 8n]]);
  expect(doubtOf(readSizes("262,144"), true)).toContain("Write 262144 or 262 × 144");
  expect(["1,024", "-262,144"].map(readInteger)).toEqual([1024n, -262144n]);
  expect(["100,200,300", "1,2, 3"].map(readNumbers)).toEqual([
    [100n, 200n, 300n],
    [1n, 2n, 3n],
  ]);
  for (const read of [readNumber("1,5"), ...["1,024", "1,500", "1,500, 2,500", "0,5; 1,5"].map(readNumbers)]) {
    expect(doubtOf(read, false)).toContain("thousands");
  }
});

test("numbers reach the job as they were typed", () => {
  const typed = readNumbers("(1, 2.0 1e3; 0.5f, -0.0, 18446744073709551615, 0x10, oops)") ?? [];
  expect(typed).toEqual([1n, 2, 1000, 0.5, "-0.0", "18446744073709551615", "0x10", "oops"]);
  expect(readJob(writeJob({ typed }))).toEqual({ typed });
  expect(readJob(writeJob(readJob("a = [-0.0, nan, -inf, 1e300]") ?? {}))).toEqual({
    a: ["-0.0", NaN, -Infinity, 1e300],
  });
  expect(["640x480", "640, 480", "1,024"].map(readSizes)).toEqual([[640n, 480n], [640n, 480n], 1024n]);
});

test("somebody else's link cannot make a download write outside its folder", async () => {
  const text = writeJob({ output: [{ buffer: "b", file: "../../b.csv" }] });
  const project = { title: "", job: "job.toml", files: new Map([["job.toml", text]]) };
  const packed = new TextDecoder().decode(unzipSync(pack(project, undefined))["job.toml"]);
  expect(readJob(packed)).toEqual({ output: [{ buffer: "b", file: "b.csv" }] });
  expect(await decodeLink(await encodeLink(project))).toEqual(project);
  project.files.set("../k.cl", "");
  await expect(decodeLink(await encodeLink(project))).rejects.toThrow("damaged");
});
