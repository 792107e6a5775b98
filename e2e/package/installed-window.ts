// Playwright's Electron launcher needs Node's inspector, which the fuses turn off. This attaches to the page instead.
import { type Browser, chromium, expect } from "@playwright/test";
import { execa, type Options } from "execa";
import { Window } from "../support/window.ts";

export type InstalledWindow = Omit<Window, "app" | "answerFileDialog">;

/** Runs a program that opens the window with a debugging port, and expects it to exit cleanly once that is closed. */
export async function withWindow(
  program: string,
  args: string[],
  options: Pick<Options, "cwd" | "env" | "extendEnv" | "uid" | "gid">,
  use: (window: InstalledWindow, browser: Browser) => Promise<void>,
): Promise<void> {
  const child = execa(program, args, { ...options, reject: false, stdin: "ignore" });
  try {
    const address = await new Promise<string>((resolve, reject) => {
      let printed = "";
      child.stderr.on("data", (text) => {
        printed += text;
        const [, found] = /DevTools listening on (\S+)\s/.exec(printed) ?? [];
        if (found) resolve(found);
      });
      void child.then(({ message }) => reject(new Error(`No window opened. ${message ?? printed}`)));
    });
    const browser = await chromium.connectOverCDP(address);
    const pages = () => browser.contexts().flatMap((context) => context.pages());
    await expect.poll(() => pages().length).toBe(1);
    const page = pages()[0] as Window["page"];
    const window: InstalledWindow = new Window(undefined as never, page);
    await use(window, browser);
    expect(window.errors).toEqual([]);
    await page.close();
    expect((await child).exitCode).toBe(0);
  } finally {
    child.kill();
  }
}
