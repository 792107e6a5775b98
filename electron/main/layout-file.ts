// Keeps the page's layout between launches. Only the page knows what the text means.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { app } from "electron";

const layoutPath = (): string => join(app.getPath("userData"), "layout.json");

export function readLayout(): string {
  try {
    return readFileSync(layoutPath(), "utf8");
  } catch {
    return "";
  }
}

/** Synchronous, so that quitting cannot overtake it. */
export function writeLayout(text: string): void {
  try {
    writeFileSync(layoutPath(), text);
  } catch {
    // A full disk is no reason to stop working.
  }
}
