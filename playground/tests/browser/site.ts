/** Serves the built site from a folder of a plain host, and visits it in Chromium. `npm run build` comes first. */

import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const FOLDER = "/some/course/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** The bytes that the host has sent. Like most, it compresses only text. */
export const traffic = { bytes: 0 };

const server = createServer(({ url = "" }, response) => {
  const path = join(ROOT, "playground/dist", url.slice(FOLDER.length).replace(/\?.*/, "") || "index.html");
  if (!url.startsWith(FOLDER) || !existsSync(path)) return void response.writeHead(404).end();
  const type = TYPES[extname(path)];
  const body = type ? gzipSync(readFileSync(path)) : readFileSync(path);
  traffic.bytes += body.length;
  response.writeHead(200, type ? { "content-type": type, "content-encoding": "gzip" } : {}).end(body);
});

/** A test fails if the page throws, logs an error, or asks anything of another place. */
const troubles: string[] = [];
let browser: Browser;
let tab: Page;
let visits = 0;

export const site = (): string => `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  const found = process.env.CHROMIUM ?? places.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on PATH, and CHROMIUM is not set");
  return found;
}

beforeAll(async () => {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const context = await browser.newContext();
  context.on("weberror", (error) => troubles.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  context.on("request", (request) => request.url().startsWith(site()) || troubles.push(request.url()));
  tab = await context.newPage();
});

afterEach(() => expect(troubles.splice(0)).toEqual([]));

afterAll(async () => {
  await browser.close();
  server.close();
});

/** A new user's visit, in place of the last. A new tab for each would take twice as long. */
export async function visit(address: string, width = 1280, colorScheme: "light" | "dark" = "light"): Promise<Page> {
  const session = await tab.context().newCDPSession(tab);
  await session.send("Storage.clearDataForOrigin", { origin: new URL(site()).origin, storageTypes: "all" });
  await tab.setViewportSize({ width, height: 720 });
  await tab.emulateMedia({ colorScheme });
  await tab.goto(`${site()}?${++visits}${address.replace(/^[^#]*/, "")}`);
  return tab;
}

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });
export const press = (within: Page | Locator, name: string): Promise<void> => button(within, name).click();
export const field = (page: Page, name: string): Locator => page.getByLabel(name, { exact: true });
export const output = (page: Page): Locator => page.getByRole("tabpanel");
export const editor = (page: Page): Locator => page.locator(".cm-content");
export const card = (page: Page, name: string): Locator => page.getByRole("article", { name, exact: true });

/** Waits until something has this text. */
export async function shows(where: Locator, text: string | RegExp): Promise<void> {
  const read = async () => (await where.allInnerTexts()).join("\n");
  await expect.poll(read).toMatch(text);
}

/** Replaces the text in the editor. */
export async function write(page: Page, source: string): Promise<void> {
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(source);
}

/** Presses a tool's button, and waits for what comes of it. */
export async function use(page: Page, tool: string): Promise<void> {
  await press(page.getByRole("group", { name: "Tools" }), tool);
  await page.locator('[role="tabpanel"][aria-busy="false"]').waitFor();
}

/** Gives files, by name, to the button that asks for them. */
export async function upload(page: Page, name: string, files: Record<string, string | Buffer>): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, name)]);
  const mimeType = (file: string) => (/\.(png|jpeg)$/.test(file) ? `image/${extname(file).slice(1)}` : "text/plain");
  await chooser.setFiles(
    Object.entries(files).map(([file, held]) => ({ name: file, mimeType: mimeType(file), buffer: Buffer.from(held) })),
  );
}

/** A visit that opens files of the user's own. */
export async function open(files: Record<string, string | Buffer>): Promise<Page> {
  const page = await visit("#/kernels");
  await upload(page, "Open", files);
  await shows(page.locator(".status .build"), /Builds|error|warning|Not built/);
  return page;
}

export async function download(page: Page, from: Locator): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent("download"), from.click()]);
  return readFileSync(await saved.path());
}

/** The numbers on the first page of a buffer's table. */
export async function numbers(page: Page, buffer: string): Promise<number[]> {
  await card(page, buffer).getByRole("tab", { name: "Table" }).click();
  return (await card(page, buffer).locator("tbody td").allInnerTexts()).filter(Boolean).map(Number);
}
