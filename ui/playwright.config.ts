import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/node.ts",
  workers: 1,
  retries: 0,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1400, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.HAREBELL_CHROMIUM ?? chromiumOnPath(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});

function chromiumOnPath(): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
    .find(existsSync);
  if (!found) throw new Error("The browser tests need Chromium on PATH, or its path in HAREBELL_CHROMIUM.");
  return found;
}
