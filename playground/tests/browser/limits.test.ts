import { expect, test } from "vitest";

import { button, card, editor, field, numbers, open, output, press, shows, use, write } from "./site";

const SPIN = `kernel void k(volatile global int *a) { while (a[0] == 0) printf("still here\\n"); }`;

test("an endless kernel leaves the page free, and can be stopped under every tool", async () => {
  const page = await open({ "k.cl": SPIN });
  for (const tool of ["Run", "Check", "Profile"]) {
    await press(page, tool);
    await shows(output(page), /Running k[^]*still here/);
    await editor(page).press("ControlOrMeta+End");
    await page.keyboard.type(` // ${tool}`);
    await shows(editor(page), `// ${tool}`);
    await use(page, "Stop");
    await shows(output(page), "Stopped before the end");
  }
  await use(page, "Debug");
  await press(page, "Continue");
  await press(page, "Pause");
  await shows(output(page), "Paused.");
  await press(page, "Stop");
  await shows(output(page), "The debugger has stopped");
  expect(await button(page, "Stop").getAttribute("aria-disabled")).toBe("true");
});

test("a worker that crashes or never answers is replaced", async () => {
  const page = await open({ "k.cl": "kernel void k(global int *a) { a[0] = 42; }" });
  await field(page, "Elements of a").fill("1");
  /** Gives the worker that runs kernels another clock. */
  const sabotage = async (clock: string) => {
    await use(page, "Run");
    expect(await numbers(page, "a")).toEqual([42]);
    await page.workers().at(-1)?.evaluate(`performance.now = () => { ${clock} }; 0`);
  };
  await sabotage("throw new Error('no clock')");
  await use(page, "Run");
  await shows(output(page), /has been restarted[^]*no clock/);
  await sabotage("for (;;);");
  await press(page, "Run");
  await shows(output(page), "Building");
  await use(page, "Stop");
  await shows(output(page), "Stopped before the end");
  await sabotage("return 0");
});

test("a huge buffer is refused in words, and nothing is lost", async () => {
  const page = await open({ "k.cl": "kernel void k(global int *a) { a[0] = 42; }" });
  for (const [size, message] of [
    ["40000000", "153 MiB, and the playground has room for 128"],
    ["100000 x 100000", "40000000000 bytes"],
    ["99999999999999999999", "99999999999999999999"],
  ] as const) {
    await page.getByLabel(/^(Elements|Rows × columns) of a$/).fill(size);
    await shows(page.locator(".mistake"), message);
    await use(page, "Run");
    await shows(output(page), message);
  }
  await page.reload();
  await field(page, "Elements of a").fill("2");
  await use(page, "Run");
  expect(await numbers(page, "a")).toEqual([42, 0]);
});

test("the deepest source that the compiler accepts fits the stack, and deeper is an error", async () => {
  const nest = (open: string, middle: string, close: string, depth: number) =>
    open.repeat(depth) + middle + close.repeat(depth);
  const kernel = (...lines: string[]) =>
    `#define ID(x) x\nkernel void k(global int *p) { int x = 1;\n${lines.join(";\n")}; *p = x; }`;
  const page = await open({
    "k.cl": kernel(
      `x += ${nest("({ for (int y = ", "min(x, 1)", ";;) break; 1; })", 23)}`,
      `x += ${nest("({ int y = ", "min(x, 1)", "; y; })", 35)}`,
      `constant ${nest("struct { ", "int", " m; }", 63)} s = {1}; x += *(constant int *)&s`,
      `x += ${nest("ID(", "1", ")", 500)}`,
      `x += ${nest("(", "1", ")", 3000)}`,
      nest("if (p[1] == 7) x--; else ", "x++", "", 300),
    ),
  });
  await field(page, "Global size of the launch").fill("1");
  await field(page, "Local size of the launch").fill("1");
  await field(page, "Elements of p").fill("2");
  await use(page, "Run");
  expect(await numbers(page, "p")).toEqual([7, 0]);
  await use(page, "Debug");
  await shows(card(page, "Variables"), "x");

  await write(page, kernel(`x = ${nest("({ struct { __typeof__(", "1", ") m; } y; 1; })", 1000)}`));
  await shows(page.getByRole("list", { name: "Problems" }), "nested too deeply");
});
