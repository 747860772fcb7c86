import { defineConfig } from "vitest/config";

export default defineConfig({
  // Every address is relative, so that the site works in any folder of any host.
  base: "./",
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800, license: { fileName: "licences.txt" } },
  // The lessons and the examples are the repository's own.
  server: { fs: { allow: [".", "../docs", "../examples"] } },
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    fileParallelism: false,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
