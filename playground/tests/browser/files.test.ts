import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";

import * as site from "./site";
import { button, card, download, editor, field, numbers, output, press, shows, upload, use, visit } from "./site";

const COMMAND = resolve(site.ROOT, process.env.SPIRLOOM_COMMAND ?? "target/debug/spirloom");
const read = (path: string) => readFileSync(join(site.ROOT, path));

const WAVE = `kernel void wave(global const float *in, global float *out, float gain, int n) {
    int i = get_global_id(0);
    out[i] = gain * sin(in[i]) + exp(in[n - 1 - i]) / 3.0f;
}`;

/** A kernel of the user's own, with a column from a spreadsheet and a number from the form. */
async function wave() {
  const page = await site.open({ "wave.cl": Buffer.from(`\ufeff${WAVE.replaceAll("\n", "\r\n")}`, "utf16le") });
  await upload(page, "Load a file into in", { "my data.csv": "\ufeffhöhe;x\r\n0,5;0\r\n1,25;0\r\n-3,1;0\r\n" });
  await field(page, "Columns of in").fill("höhe");
  await expect.poll(() => field(page, "Value of n").inputValue()).toBe("3");
  await field(page, "Value of gain").fill("0.1");
  return page;
}

async function expectWave(page: Awaited<ReturnType<typeof visit>>) {
  await use(page, "Run");
  const given = [0.5, 1.25, -3.1];
  expect(await numbers(page, "in")).toEqual(given);
  const expected = given.map((x, i): unknown => expect.closeTo(0.1 * Math.sin(x) + Math.exp(given[2 - i] ?? 0) / 3, 6));
  expect(await numbers(page, "out")).toEqual(expected);
}

test("a download gives the same bits under the command, and opens again", async () => {
  const page = await wave();
  await page.reload();
  await expectWave(page);
  const zip = await download(page, button(page, "Download"));
  const folder = mkdtempSync(join(tmpdir(), "playground-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, bytes] of Object.entries(unzipSync(zip))) writeFileSync(join(folder, name), bytes);
  writeFileSync(join(folder, "job.toml"), '\n[[output]]\nbuffer = "out"\nfile = "out.npy"\n', { flag: "a" });
  execFileSync(COMMAND, ["run", "job.toml"], { cwd: folder });
  expect(readFileSync(join(folder, "out.npy"))).toEqual(await download(page, button(card(page, "out"), "NPY")));
  expect(readFileSync(join(folder, "out.out.csv"))).toEqual(await download(page, button(card(page, "out"), "CSV")));

  await expectWave(await site.open({ "wave.zip": zip }));
});

test("a link holds a kernel with its inputs, and a broken one loses no work", async () => {
  const page = await wave();
  await press(page, "Share");
  await field(page, "Link").waitFor();
  const link = await field(page, "Link").inputValue();

  await press(page, "Close");
  const own = page.url();
  const flipped = link.slice(0, -40) + (link.at(-40) === "A" ? "B" : "A") + link.slice(-39);
  for (const broken of [link.slice(0, -9), flipped, link.replace(/link\/.*/, "link/%%%")]) {
    await page.goto(broken);
    await shows(page.getByRole("alert"), "This link is damaged");
    await expect.poll(() => page.url()).toBe(own);
    await press(page, "Dismiss");
  }
  await expectWave(page);
  await expectWave(await visit(link));
});

test("the range and the result take the size of a picture that is loaded", async () => {
  const page = await visit("#/example/edges");
  await shows(output(page), "480 × 240 pixels");
  // Black on the left and white on the right, in a format that a job cannot read.
  const jpeg = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 16 });
    Object.assign(canvas.getContext("2d") ?? {}, { fillStyle: "white" });
    canvas.getContext("2d")?.fillRect(16, 0, 16, 16);
    return canvas.toDataURL("image/jpeg", 1).replace(/.*,/, "");
  });
  await upload(page, "Load a file into picture", { "step.jpeg": Buffer.from(jpeg, "base64") });
  await expect.poll(() => field(page, "Global size of the launch").inputValue()).toBe("32 × 16");
  await use(page, "Run");
  await card(page, "edges").getByRole("tab", { name: "Table" }).click();
  const row = await card(page, "edges").locator("tbody tr").first().locator("td").allInnerTexts();
  expect(row.slice(14)).toEqual(["(0, 0, 0, 255)", "(255, 255, 255, 255)"]);
  const png = await download(page, button(card(page, "edges"), "PNG"));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([32, 16]);
});

test("a module without its source is shown as a listing, in which findings have their lines", async () => {
  const page = await site.open({ "add.spv": read("examples/add.spv") });
  await shows(editor(page), "OpFunctionParameter");
  await field(page, "Elements of sum").fill("255");
  await use(page, "Check");
  await shows(page.locator(".line-first"), "OpStore %35");

  await upload(page, "Open", { "add.spv": read("examples/add.spv"), "add.cl": read("examples/add.cl") });
  await shows(editor(page), "kernel void add");
});

test("a Vulkan shader has its bindings, push constants and constants in the form, and its own source", async () => {
  const page = await site.open({ "scale.spv": read("playground/tests/browser/scale.spv") });
  await shows(editor(page), "gl_GlobalInvocationID");
  await field(page, "Groups of the launch").fill("1");
  await field(page, "Elements of scaled").fill("5");
  await field(page, "Numbers of settings").fill("3, 0.5");
  await field(page, "BIAS").fill("-1");
  await use(page, "Run");
  expect(await numbers(page, "scaled")).toEqual([-1, 2, 5, 8, 0]);

  await field(page, "Value of spread").fill("0");
  await use(page, "Check");
  await shows(page.locator(".line-first"), "scaled[i * spread]");
  await press(page, "Debug here");
  await shows(output(page), "Line 12 of main");

  await upload(page, "Open", { "scale.comp": read("playground/tests/browser/scale.comp") });
  await shows(page.getByRole("list", { name: "Problems" }), "glslangValidator");
});
