/** Builds the WebAssembly module, and leaves it compressed where the page finds it. */

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";

const FLAGS = [
  "-Ctarget-feature=+simd128",
  // A larger buffer is refused with a message, where a browser might end the tab.
  `-Clink-arg=--max-memory=${2 ** 30}`,
];

const folder = fileURLToPath(new URL("../wasm/", import.meta.url));

/**
 * What a program prints, unless it fails.
 *
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
function run(program, args) {
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: FLAGS.join("\x1f") };
  const { status, stdout } = spawnSync(program, args, {
    cwd: folder,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

const libraries = run("rustc", ["--print", "target-libdir", "--target", TARGET]) ?? fail("Rust is not installed");
if (!existsSync(libraries) && run("rustup", ["target", "add", TARGET]) === undefined) {
  fail(`rustup cannot add the target ${TARGET}. Install it as your Rust was, or run this under scripts/with-wasm`);
}

const build = ["build", "--locked", "--profile", "playground", "--target", TARGET];
const messages = run("cargo", [...build, "--message-format", "json-render-diagnostics"]) ?? fail("the build failed");
const path = /"(?:[^"\\]|\\.)*spirloom_playground\.wasm"/.exec(messages)?.[0] ?? fail("cargo made no module");

mkdirSync(`${folder}built`, { recursive: true });
writeFileSync(`${folder}built/spirloom.bin`, gzipSync(readFileSync(String(JSON.parse(path))), { level: 9 }));
