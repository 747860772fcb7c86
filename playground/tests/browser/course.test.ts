import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "vitest";

import { editor, output, press, ROOT, shows, use, visit, write } from "./site";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

test("each command of the tutorial is a button, which finds what the tutorial shows", async () => {
  const page = await visit("#/lessons");
  const lessons = read("docs/tutorial.md")
    .split(/^## \d\. /m)
    .slice(1);
  expect(lessons).toHaveLength(5);
  for (const lesson of lessons) {
    const [title = ""] = lesson.split("\n");
    await page.getByRole("link", { name: title, exact: true }).click();
    await shows(page.locator("h1"), title);
    for (const [, tool = "", job = "", shown = ""] of lesson.matchAll(
      /^\$ spirloom (\w+) (\S+)\n([^]*?)^(?=\$|```)/gm,
    )) {
      await page.getByRole("button", { name: `${tool} ${job}` }).click();
      const expected = {
        run: "every expectation is met",
        check: /^error\[(.*?)\]/.exec(shown)?.[1] ?? "No findings",
        debug: `Line ${[...shown.matchAll(/ at \S+:(\d+)$/gm)].at(-1)?.[1] ?? ""} of`,
        profile: /^ +all +([\d,]+)/m.exec(shown)?.[1],
      }[tool];
      await page.locator('[role="tabpanel"][aria-busy="false"]').waitFor();
      await shows(output(page), expected ?? `no such tool as ${tool}`);
    }
  }
});

test("a verdict gives its reasons, and a solved puzzle stays so", async () => {
  const page = await visit("#/puzzles");
  await shows(page.locator(".tally"), /^0 of (1[5-9]|[2-9]\d) solved/);
  await page.locator('a[href="#/puzzle/transpose"]').click();
  await page.getByText("Hint", { exact: true }).click();
  await page.locator(".hint .prose").waitFor();
  const submit = async (answer: string) => {
    await write(page, read(`playground/puzzles/transpose/answers/${answer}.cl`));
    await use(page, "Submit");
  };
  await submit("wrong-no-barrier");
  await shows(output(page), /Not yet[^]*Data race/);
  await submit("wrong-no-padding");
  await shows(output(page), /Profile this round[^]*There are no bank conflicts[^]*Bank conflicts: \d/);
  await submit("right-swizzled");
  await shows(output(page), "Solved.");

  await page.reload();
  await shows(editor(page), "^");
  await page.getByRole("link", { name: "Puzzles", exact: true }).click();
  await shows(page.locator(".tally"), /^1 of/);
  await page.locator('a[href="#/puzzle/map"]').click();
  await shows(page.locator("h1"), "Map");
  await use(page, "Submit");
  await shows(output(page), "is not as expected");
  await press(page, "Debug this round");
  await shows(output(page), "Work-group (0, 0, 0)");
});
