// Times the real window from inside its page: from an event to the first frame that shows its result.
import type { Page } from "@playwright/test";
import { scratch } from "../../e2e/support/scratch.ts";
import { Window } from "../../e2e/support/window.ts";
import { FIRST_RESOURCE } from "./make-state.ts";
import { percentile, repeat } from "./time.ts";

const SAMPLES = 20;

/** `shown` is a JavaScript condition, checked before each frame. Returns a way to wait for the time. */
async function startClock(page: Page, event: string, shown: string): Promise<() => Promise<number>> {
  const clock =
    await page.evaluateHandle(`({ time: new Promise((resolve) => addEventListener("${event}", ({ timeStamp }) => {
    const $ = (selector) => document.querySelector(selector);
    const check = () => (${shown}) ? resolve(performance.now() - timeStamp) : requestAnimationFrame(check);
    requestAnimationFrame(check);
  }, { once: true, capture: true })) })`);
  return () => clock.evaluate((started) => (started as { time: Promise<number> }).time);
}

async function measure(page: Page, event: string, shown: string, act: () => Promise<unknown>): Promise<number> {
  const time = await startClock(page, event, shown);
  await act();
  return time();
}

const says = (selector: string, text: string): string =>
  `$('${selector}')?.textContent.includes(${JSON.stringify(text)})`;

async function open(folder: string): Promise<{ w: Window; open: number }> {
  const w = await Window.launch(scratch());
  await w.answerFileDialog(folder);
  await w.page.waitForTimeout(500);
  return { w, open: await measure(w.page, "click", `$('[role="treeitem"]')`, () => w.button(/Open folder/).click()) };
}

async function showFirstResource(w: Window): Promise<void> {
  await w.pane("a.tfstate").getByLabel("Filter").fill(FIRST_RESOURCE);
  await w.row("a.tfstate", FIRST_RESOURCE).waitFor();
}

export interface Job {
  open: number;
  review: number;
  flushed: number;
  applied: number;
}

/** Opens a folder holding `a.tfstate` and `b.tfstate`, and moves one resource from the first to the second. */
export async function timeJob(folder: string): Promise<Job> {
  const { w, open: opened } = await open(folder);
  await showFirstResource(w);
  await w.drag(w.row("a.tfstate", FIRST_RESOURCE), w.workspace("b.tfstate"));
  const review = await measure(w.page, "click", `$('.modal [role="option"]')`, () =>
    w.button("Review and apply").click(),
  );
  await w.dialog.locator(".view-line").first().waitFor();
  await w.page.waitForTimeout(500);
  const isDone = says(".modal-title", "Applied");
  const flushedAt = await startClock(w.page, "click", `${says(".modal", "Written.")} || ${isDone}`);
  const applied = await measure(w.page, "click", isDone, () => w.button("Apply", w.dialog).click());
  const flushed = await flushedAt();
  await w.app.close();
  return { open: opened, review, flushed, applied };
}

/** The 95th percentile of each everyday action. */
export async function timeActions(folder: string): Promise<Record<string, number>> {
  const { w } = await open(folder);
  const { page } = w;
  const { keyboard } = page;
  const p95 = async (run: () => Promise<number>): Promise<number> => percentile(await repeat(run, SAMPLES), 0.95);
  const changes = async (selector: string, event: string, act: () => Promise<unknown>): Promise<number> => {
    const before = await page.evaluate(`document.querySelector('${selector}')?.textContent`);
    return measure(page, event, `$('${selector}')?.textContent !== ${JSON.stringify(before)}`, act);
  };
  const tree = '[role="tree"]';
  let turn = 0;

  await w.pane("a.tfstate").getByLabel("Filter").fill(".r");
  await page.waitForTimeout(300);
  const filter = await p95(() =>
    changes(tree, "keydown", () => keyboard.press(turn++ % 2 ? "Backspace" : String(1 + (turn % 9)))),
  );
  await keyboard.press("Escape");
  await w.pane("a.tfstate").getByRole("treeitem").first().click();
  await page.waitForTimeout(300);
  const expand = await p95(() => changes(tree, "keydown", () => keyboard.press("Enter")));
  await w.pane("a.tfstate").getByLabel("Filter").fill("aws");
  await keyboard.press("ArrowDown");
  await page.waitForTimeout(300);
  const select = await p95(() => changes("aside h2", "keydown", () => keyboard.press("ArrowDown")));

  await showFirstResource(w);
  const undos: number[] = [];
  const drop = await p95(async () => {
    await w.hold(w.row("a.tfstate", FIRST_RESOURCE), w.workspace("b.tfstate"));
    const dropped = await changes(tree, "drop", () => page.mouse.up());
    undos.push(await changes(tree, "click", () => w.button("Undo").click()));
    return dropped;
  });

  await keyboard.press("ControlOrMeta+k");
  const search = await p95(async () => {
    await w.dialog.getByRole("combobox").fill("");
    return measure(page, "input", says(".palette-foot", "matches"), () => keyboard.insertText(`no-such-id-${turn++}`));
  });
  await w.app.close();
  return { filter, expand, select, drop, undo: percentile(undos, 0.95), search };
}
