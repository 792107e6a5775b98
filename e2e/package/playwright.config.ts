import { defineConfig } from "@playwright/test";
import base from "../../playwright.config.ts";

export default defineConfig({
  ...base,
  testDir: ".",
  testMatch: "*.check.ts",
  // Set-up installs actionlint on Linux only, and its verdict is the same everywhere.
  testIgnore: process.platform === "linux" ? [] : ["workflow.check.ts"],
  outputDir: "../../test-results/package",
  // An install from git fetches every development dependency, and builds.
  timeout: 600_000,
});
