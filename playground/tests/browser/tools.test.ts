import { expect, test } from "vitest";

import { card, editor, field, open, output, press, shows, use, visit } from "./site";

test("a race marks its lines, and shows the two work-items and the element that they share", async () => {
  const source = `kernel void k(global int *a) {
    int i = get_global_id(0);
    /* ééé */ if (i == 3) a[40] = 1;
    if (i == 200) a[0] = a[40];
}`;
  const page = await open({ "k.cl": source });
  await use(page, "Check");
  const parties = await page.locator(".party").allInnerTexts();
  expect(parties.map((text) => text.replace(/\s+/g, " ").slice(2)).sort()).toEqual([
    "Work-item (200, 0, 0) in group (3, 0, 0)",
    "Work-item (3, 0, 0) in group (0, 0, 0)",
  ]);
  await shows(page.locator(".strip .hit"), /^40$/);
  await shows(page.locator(".line-first, .line-second"), /a\[40\] = 1;\n.*a\[0\] = a\[40\]/);
  await shows(page.locator(".stretch-first, .stretch-second"), /^=\na$/);
  await editor(page).press("End");
  await page.keyboard.type(" ");
  await shows(output(page), "have changed");
  expect(await page.locator(".line-first").count()).toBe(0);
});

test("the debugger stops at a breakpoint, steps both ways, and shows the group and its local memory", async () => {
  const page = await visit("#/lesson/reduce");
  await page.locator(".cm-line", { hasText: "part[me] += part[me + gap];" }).first().click();
  await page.keyboard.press("F9");
  await use(page, "Debug");
  await shows(output(page), "At a breakpoint. Line 10 of reduce, with 32 of 64 work-items.");
  const part = card(page, "Local memory part").locator("tbody td");
  await shows(part, /^0\n1\n2\n/);

  await field(page, "Show").fill("me << 1 | 1");
  await shows(card(page, "Work-group").locator("tbody td"), /^1\n3\n5\n[^]*\n127$/);
  await press(page, "Continue");
  await shows(output(page), "with 16 of 64");
  await shows(part, /^32\n34\n36\n/);
  expect(await card(page, "Local memory part").locator("td.changed").count()).toBe(32);

  await press(page, "Back");
  await shows(page.locator(".line-now"), "if (me < gap)");
  await press(page, "Run back");
  await shows(output(page), "with 32 of 64");
  await shows(part, /^0\n1\n2\n/);

  await field(page, "Line 10, if").fill("gap == 2 && get_group_id(0) == 1");
  await press(page, "Continue");
  await shows(output(page), /with 2 of 64[^]*Work-group \(1, 0, 0\)/);
  await press(page, "Remove the breakpoint on line 10");
  await press(page, "Continue");
  await shows(output(page), "Every work-item has finished.");
});

test("the profile has the heat map, the divergence and each access's pattern", async () => {
  const source = `kernel void k(global const float *in, global float *out) {
    local float tile[128];
    int me = get_local_id(0);
    tile[2 * me] = in[get_global_id(0)];
    if (me < 8)
        out[32 * me + get_group_id(0)] = tile[2 * me];
}`;
  const page = await open({ "k.cl": source });
  await use(page, "Profile");
  // A quarter of a warp takes the branch. Each of eight warps wants two words from every second bank.
  await shows(page.locator(".heat tr", { hasText: "out[32" }), "25%");
  await shows(page.locator(".figures div", { hasText: "Bank conflicts" }), /\b8$/);
  expect(await page.locator(".line-heat").count()).toBeGreaterThanOrEqual(4);
  await page.getByRole("tab", { name: "Divergence" }).click();
  await shows(page.locator(".lanes tr", { hasText: "out[32" }), /\b8$/);
  await page.getByRole("tab", { name: "Accesses" }).click();
  await shows(page.locator(".access", { hasText: "Write out" }), /strided by 128 bytes\s+8\.0 blocks/);
  await shows(page.locator(".access", { hasText: "Read in" }), /contiguous\s+1\.0 blocks/);
});
