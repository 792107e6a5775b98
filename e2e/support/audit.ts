// Checks whatever the window shows, in light and dark: axe's rules, and that nothing is pushed out of view.
import { expect, type Locator, test } from "@playwright/test";
import axe from "axe-core";
import type { Window } from "./window.ts";

async function seriousFaults(): Promise<string[]> {
  // Preloading would fetch the style sheets, which the page's policy forbids.
  const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
    preload: false,
    resultTypes: ["violations"],
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
    );
}

/** Controls that something cuts off, with no way to scroll to them. Editors and the graph pan by their own means. */
function controlsCutOff(): string[] {
  const scope = [...document.querySelectorAll(".modal")].at(-1) ?? document;
  const isCutOff = (control: Element): boolean => {
    const box = control.getBoundingClientRect();
    let [scrollsAcross, scrollsDown] = [false, false];
    for (let parent = control.parentElement; parent; parent = parent.parentElement) {
      const { overflowX, overflowY, position } = getComputedStyle(parent);
      const { left, right, top, bottom } = parent.getBoundingClientRect();
      scrollsAcross ||= parent.matches('[role="tablist"]');
      scrollsDown ||= overflowY === "auto" && parent.matches(".scroll, .empty, .menu");
      if (overflowX !== "visible" && !scrollsAcross && (box.left < left - 1 || box.right > right + 1)) return true;
      if (overflowY !== "visible" && !scrollsDown && (box.top < top - 1 || box.bottom > bottom + 1)) return true;
      if (position === "fixed") break;
    }
    return false;
  };
  return [...scope.querySelectorAll('button, input, select, .pill, [role="tab"]')]
    .filter((control) => control.checkVisibility() && control.getBoundingClientRect().width > 1)
    .filter((control) => !control.closest(".monaco-editor, .react-flow") && isCutOff(control))
    .map((control) => `cut off: ${control.outerHTML.slice(0, 200)}`);
}

/** Sizes the window as the smallest that must work. Each screen's pictures go to the test's output folder. */
async function startAudit({ app, page }: Window): Promise<(screen: string) => Promise<void>> {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(1100, 700));
  await page.waitForFunction(() => innerWidth <= 1100 && document.querySelector("main"));
  await page.evaluate(axe.source);
  let count = 0;
  return async (screen) => {
    count++;
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({
        path: test.info().outputPath(`${String(count).padStart(2, "0")}-${screen}-${colorScheme}.png`),
      });
      const faults = [...(await page.evaluate(seriousFaults)), ...(await page.evaluate(controlsCutOff))];
      expect.soft(faults, `${screen}, ${colorScheme}`).toEqual([]);
    }
  };
}

export async function tour(w: Window) {
  const audit = await startAudit(w);
  /** Once `sign` shows. */
  const screen = async (name: string, sign: Locator): Promise<void> => {
    await expect(sign.first()).toBeVisible({ timeout: 30_000 });
    await expect(w.page.getByText("Loading the editor")).toHaveCount(0);
    await audit(name);
  };
  const dialog = async (name: string, text: string | RegExp): Promise<void> => {
    await screen(name, w.dialog.filter({ hasText: text }));
    await w.page.keyboard.press("Escape");
    await expect(w.dialog).toBeHidden();
  };
  const tab = (name: string, within: Locator) => within.getByRole("tab", { name }).click();
  return { screen, dialog, tab };
}
