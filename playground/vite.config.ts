import { readFileSync } from "node:fs";

import { defineConfig, type Plugin } from "vitest/config";

/** The list of licences has only what scripts import. */
const fontLicences: Plugin = {
  name: "font-licences",
  generateBundle() {
    const licence = (font: string) =>
      readFileSync(new URL(`node_modules/@fontsource-variable/${font}/LICENSE`, import.meta.url), "utf8");
    this.emitFile({
      type: "asset",
      fileName: "font-licences.txt",
      source: ["inter", "jetbrains-mono"].map(licence).join("\n"),
    });
  },
};

export default defineConfig({
  // Every address is relative, so that the site works in any folder of any host.
  base: "./",
  plugins: [fontLicences],
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800, license: { fileName: "licences.txt" } },
  // The lessons and the examples are the repository's own.
  server: { fs: { allow: [".", "../docs", "../examples"] } },
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    fileParallelism: false,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
