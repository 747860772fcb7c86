import { expect, test } from "vitest";

import { button, editor, field, open, output, press, shows, upload, use, visit, write } from "./site";

type Page = Awaited<ReturnType<typeof visit>>;

const holds = (page: Page, name: string, value: string) =>
  expect.poll(() => field(page, name).inputValue()).toBe(value);

const SQUARE = "kernel void square(global const float *in, global float *out) { out[0] = in[0]; }";

test("sizes follow a column that is chosen after a reload, and a range that is typed", async () => {
  const page = await visit("#/example/smooth");
  await holds(page, "Value of n", "400");
  await field(page, "Global size of the launch").clear();
  await page.keyboard.type("1,024");
  await holds(page, "Elements of mean", "1024");
  await field(page, "Value of radius").fill("1,5");
  await shows(page.getByRole("alert"), "could mark thousands");
  await field(page, "Value of radius").fill("1");

  await upload(page, "Load a file into signal", { "dated.csv": `date,temp\n${"2024-01-01,3.5\n".repeat(1000)}` });
  await shows(page.locator(".mistake"), /^dated.csv[^]*Columns/);
  await page.reload();
  await field(page, "Columns of signal").fill("temp");
  await holds(page, "Value of n", "1000");
  await use(page, "Run");
  await shows(output(page), /Ran in[^]*mean\s+float\[1000\]/);
});

test("a file reaches another tab, and outlives the arrow keys and its parameter", async () => {
  const page = await open({ "k.cl": SQUARE });
  const other = await page.context().newPage();
  await other.goto(page.url());
  await field(other, "Elements of in").waitFor();
  await upload(page, "Load a file into in", { "a.csv": "1.5\n2.5\n3.5\n" });
  await expect.poll(() => field(other, "Elements of in").getAttribute("placeholder")).toBe("3");
  await other.close();

  await field(page, "Contents of in").press("ArrowUp");
  await shows(page.locator(".notice"), "no longer has a.csv");
  await field(page, "Contents of in").press("ArrowDown");
  await holds(page, "Contents of in", "file");
  await field(page, "Contents of in").selectOption("zeros");
  await press(page, "Undo");

  await write(page, "kernel void square(global float *out) {}");
  await button(page, "Remove in").waitFor();
  await field(page, "Options").fill("-DA");
  await page.getByRole("link", { name: "Puzzles", exact: true }).click();
  await page.getByRole("link", { name: "Editor", exact: true }).click();
  await editor(page).press("ControlOrMeta+Z");
  await holds(page, "Contents of in", "file");
  await use(page, "Run");
  await shows(output(page), /Ran in[^]*2\.5/);
});

test("a link that has been edited is the editor's kernel, and a shared answer can be submitted", async () => {
  const follow = async (page: Page) => {
    await press(page, "Share");
    await field(page, "Link").waitFor();
    return visit(await field(page, "Link").inputValue());
  };
  const page = await follow(await open({ "k.cl": SQUARE }));
  await write(page, `${SQUARE} // Mine.`);
  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  await page.getByRole("link", { name: "Editor", exact: true }).click();
  await shows(editor(page), "Mine.");

  await use(await follow(await visit("#/puzzle/map")), "Submit");
  await shows(output(page), "Round 1 failed");
});
