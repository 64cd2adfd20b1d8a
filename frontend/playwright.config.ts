import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

// The browser that build/packages.sh found or installed.
const folders = (process.env.PATH ?? "").split(delimiter);
const executablePath =
  process.env.CHROME_BIN ??
  [
    ...["chromium", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name))),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ].find(existsSync);

export default defineConfig<{ lag: number }>({
  testDir: "e2e",
  fullyParallel: true,
  workers: 2,
  // These guard against hanging, and leave room for a slow machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { viewport: { width: 1100, height: 760 }, launchOptions: { executablePath }, screenshot: "only-on-failure" },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    // The same tests with their races made certain: the engine answers late, or the test looks late.
    { name: "slow-engine", testMatch: "*.spec.ts", use: { lag: 150 } },
    { name: "slow-user", testMatch: "*.spec.ts", use: { launchOptions: { executablePath, slowMo: 300 } } },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
});
