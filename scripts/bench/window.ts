// Times the real window from inside its page: from an event to the first frame that shows its result.
import type { Page } from "@playwright/test";
import { scratch } from "../../e2e/support/scratch.ts";
import { Window } from "../../e2e/support/window.ts";
import { FIRST_RESOURCE } from "./make-state.ts";
import { peakMemory } from "./time.ts";

export const [LARGE_STATE, OTHER_STATE] = ["a/terraform.tfstate", "b/terraform.tfstate"];

/** `shown` is a JavaScript condition, checked before each frame. Returns a way to wait for the time. */
export async function startClock(page: Page, event: string, shown: string): Promise<() => Promise<number>> {
  const clock =
    await page.evaluateHandle(`({ time: new Promise((resolve) => addEventListener("${event}", ({ timeStamp }) => {
    const $ = (selector) => document.querySelector(selector);
    const check = () => (${shown}) ? resolve(performance.now() - timeStamp) : requestAnimationFrame(check);
    requestAnimationFrame(check);
  }, { once: true, capture: true })) })`);
  return () => clock.evaluate((started) => (started as { time: Promise<number> }).time);
}

export async function measure(page: Page, event: string, shown: string, act: () => Promise<unknown>): Promise<number> {
  const time = await startClock(page, event, shown);
  await act();
  return time();
}

export const says = (selector: string, text: string): string =>
  `$('${selector}')?.textContent.includes(${JSON.stringify(text)})`;

export async function open(folder: string, shown = `$('[role="treeitem"]')`): Promise<{ w: Window; open: number }> {
  const w = await Window.launch(scratch());
  await w.answerFileDialog(folder);
  await w.page.waitForTimeout(500);
  return { w, open: await measure(w.page, "click", shown, () => w.button(/Open folder/).click()) };
}

export async function showFirstResource(w: Window): Promise<void> {
  await w.pane(LARGE_STATE).getByLabel("Filter").fill(FIRST_RESOURCE);
  await w.row(LARGE_STATE, FIRST_RESOURCE).waitFor();
}

export const enginePeak = async ({ app }: Window): Promise<number> =>
  peakMemory(
    await app.evaluate(({ app }) => app.getAppMetrics().find(({ name }) => name === "Statecraft engine")?.pid),
  );
