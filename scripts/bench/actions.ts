// Everyday actions in the window, which should take no longer in a large state than in a small one.
import type { Page } from "@playwright/test";
import { FIRST_RESOURCE } from "./make-state.ts";
import { percentile, repeat } from "./time.ts";
import { LARGE_STATE, measure, OTHER_STATE, open, says, showFirstResource } from "./window.ts";

const SAMPLES = 20;

/** Scrolls the tree by four rows a frame, and gives the time between frames. */
const SCROLL = `new Promise((resolve) => {
  const times = [];
  const step = (time) => {
    document.querySelector('[role="tree"]').scrollBy(0, 100);
    if (times.push(time) < 180) requestAnimationFrame(step);
    else resolve(times.slice(1).map((time, at) => time - times[at]));
  };
  requestAnimationFrame(step);
})`;

const p95 = async (run: () => Promise<number>): Promise<number> => percentile(await repeat(run, SAMPLES), 0.95);

async function changes(page: Page, selector: string, event: string, act: () => Promise<unknown>): Promise<number> {
  const before = await page.evaluate(`document.querySelector('${selector}')?.textContent`);
  return measure(page, event, `$('${selector}')?.textContent !== ${JSON.stringify(before)}`, act);
}

/** The 95th percentile of each everyday action. */
export async function timeActions(folder: string): Promise<Record<string, number>> {
  const { w } = await open(folder);
  const { page } = w;
  const { keyboard } = page;
  const tree = '[role="tree"]';
  let turn = 0;

  await w.pane(LARGE_STATE).getByLabel("Filter").fill(".r");
  await page.waitForTimeout(300);
  const filter = await p95(() =>
    changes(page, tree, "keydown", () => keyboard.press(turn++ % 2 ? "Backspace" : String(1 + (turn % 9)))),
  );
  await keyboard.press("Escape");
  await w.pane(LARGE_STATE).getByRole("treeitem").first().click();
  await page.waitForTimeout(300);
  const expand = await p95(() => changes(page, tree, "keydown", () => keyboard.press("Enter")));
  await w.pane(LARGE_STATE).getByLabel("Filter").fill("aws");
  await keyboard.press("ArrowDown");
  await page.waitForTimeout(300);
  const select = await p95(() => changes(page, "aside h2", "keydown", () => keyboard.press("ArrowDown")));

  const frames: number[] = await page.evaluate(SCROLL);

  await showFirstResource(w);
  const undos: number[] = [];
  const drop = await p95(async () => {
    await w.hold(w.row(LARGE_STATE, FIRST_RESOURCE), w.workspace(OTHER_STATE));
    const dropped = await changes(page, tree, "drop", () => page.mouse.up());
    undos.push(await changes(page, tree, "click", () => w.button("Undo").click()));
    return dropped;
  });

  await keyboard.press("ControlOrMeta+k");
  const search = await p95(async () => {
    await w.dialog.getByRole("combobox").fill("");
    return measure(page, "input", says(".palette-foot", "matches"), () => keyboard.insertText(`no-such-id-${turn++}`));
  });
  await w.app.close();
  return {
    filter,
    expand,
    select,
    drop,
    undo: percentile(undos, 0.95),
    search,
    "a frame while scrolling": percentile(frames, 0.95),
  };
}

/** The folder's root has an errored.tfstate in which a twentieth of the objects conflict. */
export async function timeConflicts(folder: string): Promise<Record<string, number>> {
  const { w } = await open(folder);
  await w.button("conflict").click();
  await w.page.locator(".view-line").first().waitFor();
  await w.page.waitForTimeout(1000);
  const picked = '[role="option"][aria-selected="true"]';
  const next = await p95(() => changes(w.page, picked, "keydown", () => w.page.keyboard.press("1")));
  await w.app.close();
  return { "decide, and go to the next conflict": next };
}
