// Whole jobs in the window.
import { _electron, type Page } from "@playwright/test";
import { scratch } from "../../e2e/support/scratch.ts";
import { Window } from "../../e2e/support/window.ts";
import { FIRST_RESOURCE } from "./make-state.ts";
import { median, repeat } from "./time.ts";
import { enginePeak, LARGE_STATE, measure, OTHER_STATE, open, says, showFirstResource, startClock } from "./window.ts";

/** Less than anyone takes to read a review. */
const READING_MS = 1500;

export interface Job {
  open: number;
  review: number;
  flushed: number;
  applied: number;
  memory: number;
}

/** Opens a folder holding two states, and moves one resource from the first to the second. */
export async function timeJob(folder: string): Promise<Job> {
  const { w, open: opened } = await open(folder);
  await showFirstResource(w);
  await w.drag(w.row(LARGE_STATE, FIRST_RESOURCE), w.workspace(OTHER_STATE));
  const review = await measure(w.page, "click", `$('.modal [role="option"]')`, () =>
    w.button("Review and apply").click(),
  );
  await w.dialog.locator(".view-line").first().waitFor();
  await w.page.waitForTimeout(READING_MS);
  const isDone = says(".modal-title", "Applied");
  const flushedAt = await startClock(w.page, "click", `${says(".modal", "Reading the states again")} || ${isDone}`);
  const applied = await measure(w.page, "click", isDone, () => w.button("Apply", w.dialog).click());
  const flushed = await flushedAt();
  await w.pane(LARGE_STATE).getByText("serial 8").waitFor();
  const memory = await enginePeak(w);
  await w.app.close();
  return { open: opened, review, flushed, applied, memory };
}

export async function timeManyRoots(folder: string): Promise<{ sidebar: number; search: number; memory: number }> {
  const { w, open: sidebar } = await open(folder, `$('.workspace')`);
  await w.page.waitForFunction(() =>
    [...document.querySelectorAll(".workspace")].every((row) => /default.*\d/.test(row.textContent ?? "")),
  );
  await w.page.keyboard.press("ControlOrMeta+k");
  let turn = 0;
  const searches = await repeat(async () => {
    await w.dialog.getByRole("combobox").fill("");
    return measure(w.page, "input", says(".palette-foot", "matches"), () =>
      w.page.keyboard.insertText(`no-such-id-${turn++}`),
    );
  }, 9);
  const memory = await enginePeak(w);
  await w.app.close();
  return { sidebar, search: median(searches), memory };
}

const EMPTY_APP = {
  "package.json": '{ "main": "main.js" }',
  "index.html": "<h1>Empty</h1>",
  "main.js": `const { app, BrowserWindow } = require("electron");
app.setPath("userData", __dirname + "/data");
app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 860 }).loadFile("index.html"));`,
};

export async function timeLaunches(): Promise<{ ours: number; empty: number }> {
  const [home, emptyApp] = [scratch(), scratch(EMPTY_APP)];
  async function untilHeading(launch: () => Promise<{ page: Page; app: { close(): Promise<void> } }>): Promise<number> {
    const start = performance.now();
    const { page, app } = await launch();
    await page.waitForFunction(() => document.querySelector("h1"));
    const time = performance.now() - start;
    await app.close();
    return time;
  }
  async function launchEmpty() {
    const app = await _electron.launch({ args: [emptyApp, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] });
    return { app, page: await app.firstWindow() };
  }
  // By turns, since the machine's speed drifts.
  const times = await repeat(async () => ({
    ours: await untilHeading(() => Window.launch(home)),
    empty: await untilHeading(launchEmpty),
  }));
  return { ours: median(times.map(({ ours }) => ours)), empty: median(times.map(({ empty }) => empty)) };
}
