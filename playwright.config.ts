import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  testMatch: process.env.STATECRAFT_SERVERS ? "e2e/backends/*.spec.ts" : "e2e/*.spec.ts",
  // Windows on one display would take the focus from each other.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 10_000 },
  forbidOnly: true,
  reporter: "list",
});
