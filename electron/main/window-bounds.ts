import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { app, type BrowserWindow, type Rectangle, screen } from "electron";

export interface Placement {
  /** Without a position, the window is centred. */
  bounds: Pick<Rectangle, "width" | "height"> & Partial<Rectangle>;
  isMaximized: boolean;
}

const FIRST_SIZE = { width: 1440, height: 860 };

const savedPath = (): string => join(app.getPath("userData"), "bounds.json");

function readSaved(): { bounds: Rectangle; isMaximized: boolean } | undefined {
  try {
    const { x, y, width, height, isMaximized } = JSON.parse(readFileSync(savedPath(), "utf8"));
    const isUsable = [x, y, width, height].every((value) => value === (value | 0)) && width > 0 && height > 0;
    return isUsable ? { bounds: { x, y, width, height }, isMaximized: isMaximized === true } : undefined;
  } catch {
    return undefined;
  }
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Where the window last was, moved and shrunk to fit, since that screen may be gone. */
export function lastPlacement(): Placement {
  const saved = readSaved();
  const { workArea: area } = saved ? screen.getDisplayMatching(saved.bounds) : screen.getPrimaryDisplay();
  const wanted = saved?.bounds ?? FIRST_SIZE;
  const [width, height] = [Math.min(wanted.width, area.width), Math.min(wanted.height, area.height)];
  if (!saved) return { bounds: { width, height }, isMaximized: false };
  const x = clamp(saved.bounds.x, area.x, area.x + area.width - width);
  const y = clamp(saved.bounds.y, area.y, area.y + area.height - height);
  return { bounds: { x, y, width, height }, isMaximized: saved.isMaximized };
}

export function rememberPlacement(window: BrowserWindow): void {
  window.on("close", () => {
    try {
      writeFileSync(savedPath(), JSON.stringify({ ...window.getNormalBounds(), isMaximized: window.isMaximized() }));
    } catch {
      // A full disk is no reason to stay open.
    }
  });
}
