import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: [process.env.STATECRAFT_SERVERS ? "e2e/backends/*.test.ts" : "{shared,electron}/**/*.test.ts"],
    exclude: process.env.STATECRAFT_REAL_STATES ? [] : ["**/real-states.test.ts"],
    setupFiles: ["e2e/support/unit-set-up.ts"],
    // Many of these start real terraform and tofu, dozens of times.
    testTimeout: 120_000,
  },
});
