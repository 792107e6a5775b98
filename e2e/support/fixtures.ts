import { test as base, expect } from "@playwright/test";
import { type HttpBackend, startHttpBackend } from "./http-backend.ts";
import { removeScratch, scratch } from "./scratch.ts";
import { Window } from "./window.ts";

interface Fixtures {
  home: string;
  /** Every launch within a test shares one data folder. An error on any page fails the test. */
  launch(paths?: string[], env?: Record<string, string>): Promise<Window>;
  backend: HttpBackend;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  home: async ({}, use) => {
    await use(scratch());
    removeScratch();
  },

  launch: async ({ home }, use) => {
    const windows: Window[] = [];
    await use(async (paths, env) => {
      const window = await Window.launch(home, paths, env);
      windows.push(window);
      return window;
    });
    for (const { app } of windows) await app.close();
    expect(windows.flatMap(({ errors }) => errors)).toEqual([]);
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above
  backend: async ({}, use) => {
    const backend = await startHttpBackend();
    await use(backend);
    await backend.close();
  },
});

export { expect };
