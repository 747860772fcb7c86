import { unzipSync } from "fflate";
import { expect, test } from "vitest";

import type { Kernel, Param } from "../src/engine/protocol";
import { fit } from "../src/job/fit";
import { readNumbers, readSizes } from "../src/job/numbers";
import { resized } from "../src/job/resize";
import { readJob, type Table, writeJob } from "../src/job/toml";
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
  expect(readJob(writeJob(resized(job(), { kernels: [OLD] }, [8], [10])))).toEqual({
    buffers: { a: { type: "float", file: "a.csv" }, b: { type: "float", len: 10n } },
    launch: [{ kernel: "k", global: 10n, args: { in: "a", out: "b", n: 10n } }],
  });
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
