import { expect, test } from "vitest";

import { button, card, editor, field, open, output, press, shows, traffic, use, visit, write } from "./site";

test("the first visit shows a kernel and its picture, in at most 2 MB", async () => {
  traffic.bytes = 0;
  const page = await visit("");
  await shows(output(page), "Ran in");
  await shows(editor(page), "static float3 shade");
  const [inside, outside] = await card(page, "picture")
    .locator("canvas")
    .evaluate((canvas: HTMLCanvasElement) => {
      return [700, 1000].map((x) => [...(canvas.getContext("2d")?.getImageData(x, 400, 1, 1).data ?? [])]);
    });
  // On the real axis, -0.35 is in the set and 0.55 is not.
  expect(inside).toEqual([0, 0, 0, 255]);
  expect(outside).not.toEqual(inside);
  expect(traffic.bytes).toBeLessThanOrEqual(2_000_000);
});

test("errors are marked in place as they are typed, and the form follows the signature", async () => {
  const page = await open({ "k.cl": "kernel void k(global int *out, int step) { out[0] = step; }" });
  await field(page, "Value of step").fill("7");
  await write(page, "kernel void k(global int *out, int step) {\n/* é😀 */ out[0] = stpe; }");
  await shows(page.locator(".cm-lintRange-error"), /^stpe$/);
  await shows(page.getByRole("list", { name: "Problems" }), "did you mean step?");

  await write(page, "kernel void k(float2 shift, global int *out, int step) { out[0] = step + shift.y; }");
  await field(page, "2 numbers of shift").fill("0, 30.5");
  expect(await page.locator(".cm-lintRange-error").count()).toBe(0);
  await field(page, "Elements of out").fill("1");
  await use(page, "Run");
  await shows(card(page, "out").locator("tbody td"), /^37$/);
});

test("work survives a reload, another tab, and a reset that is undone", async () => {
  const page = await visit("#/lesson/add");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await field(page, "Value of n").fill("999");
  await editor(page).press("ControlOrMeta+Home");
  await page.keyboard.type("// mine ");
  await page.reload();
  await shows(editor(page), /^\/\/ mine/);
  await shows(editor(other), /^\/\/ mine/);
  await other.close();
  await expect.poll(() => field(page, "Value of n").inputValue()).toBe("999");

  await press(page, "Reset");
  await shows(editor(page), /^\/\/ Lesson 1/);
  await press(page, "Undo");
  await shows(editor(page), /^\/\/ mine/);
});

test("source, names and printed text stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const source = `kernel void k(global int *__proto__, global int *constructor) {
    printf("${markup}\\n"); __proto__[0] = get_global_id(0); } // ${markup}\n#warning ${markup}`;
  const page = await open({ [`${markup}.cl`]: source });
  await use(page, "Check");
  await shows(output(page), markup);
  await use(page, "Run");
  await shows(card(page, "Printed text"), markup);
  await shows(card(page, "__proto__"), "int[256]");
  await shows(page.getByRole("list", { name: "Problems" }), markup);
  expect(await page.locator("main img").count()).toBe(0);
});

test("the keyboard runs a kernel, leaves the editor and moves among the tabs", async () => {
  const page = await visit("#/lesson/reduce");
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+Shift+Enter");
  await shows(output(page), "Data race");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect.poll(() => page.locator(".cm-focused").count()).toBe(0);
  await page.getByRole("tab", { name: "Findings" }).press("ArrowRight");
  await button(page, "Debug now").press("Enter");
  await shows(output(page), "Line 5 of reduce");
  await page.getByRole("group", { name: /^Work-items/ }).press("ArrowRight");
  await shows(card(page, "Variables"), "Work-item (1, 0, 0)");
});

test("no view is wider than a phone, and the dark theme is the system's", async () => {
  const page = await visit("#/lesson/transpose", 340, "dark");
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  for (const tool of ["Run", "Check", "Profile", "Debug"]) {
    await use(page, tool);
    expect(await width(), tool).toBe(340);
  }
  for (const list of ["Kernels", "Lessons", "Puzzles"]) {
    await page.getByRole("link", { name: list, exact: true }).click();
    await shows(page.locator("h1"), list);
    expect(await width(), list).toBe(340);
  }
  const theme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  expect(await theme()).toBe("dark");
  await press(page, "Use the light theme");
  await page.reload();
  await expect.poll(theme).toBe("light");
});
