import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { app, type BrowserWindow, clipboard, ipcMain, nativeTheme, shell } from "electron";
import type { Preferences } from "../../shared/api/settings.ts";
import { homeFolder } from "../engine/data/home.ts";
import { readPreferences } from "../engine/data/settings.ts";
import { choose } from "./dialogs.ts";
import { superviseEngine } from "./engine-process.ts";
import { pathsIn } from "./launch-paths.ts";
import { readLayout, writeLayout } from "./layout-file.ts";
import { enableOnly, installMenu } from "./menu.ts";
import { createWindow, registerPageScheme } from "./window.ts";

const launchPaths = pathsIn(process.argv, app.isPackaged);

let window: BrowserWindow | undefined;
/** Paths to open once the page is listening; `undefined` after that. */
let waiting: string[] | undefined = launchPaths;

function open(paths: string[]): void {
  if (waiting) waiting.push(...paths);
  else if (paths.length > 0) window?.webContents.send("open", paths);
}

function setTheme(theme: unknown): void {
  nativeTheme.themeSource = theme === "light" || theme === "dark" ? theme : "system";
}

function start(theme: Preferences["theme"]): void {
  setTheme(theme);
  const engine = superviseEngine(() => window?.webContents.send("engine-restarted"));
  installMenu((command) => window?.webContents.send("command", command));
  const created = createWindow();
  window = created;
  created.on("closed", () => {
    window = undefined;
  });

  ipcMain.on("connect", ({ sender }) => {
    sender.postMessage("engine-port", null, [engine.newPort()]);
    const paths = waiting ?? [];
    waiting = undefined;
    open(paths);
  });
  ipcMain.handle("choose", (_, choice) => choose(created, choice));
  ipcMain.handle("last-layout", () => ({ text: readLayout(), hasPaths: Boolean(waiting?.length) }));
  ipcMain.on("save-layout", (_, text) => writeLayout(String(text)));
  ipcMain.on("set-theme", (_, chosen) => setTheme(chosen));
  ipcMain.on("offer-commands", (_, commands) => Array.isArray(commands) && enableOnly(commands));
  ipcMain.on("copy", (_, text) => clipboard.writeText(String(text)));
  ipcMain.on("open-link", (_, address) => /^https:\/\//.test(address) && shell.openExternal(address));
}

mkdirSync(homeFolder(), { recursive: true, mode: 0o700 });
app.setPath("userData", join(homeFolder(), "window"));

// One window owns the staged changes, so a second launch hands it its paths.
if (app.requestSingleInstanceLock({ paths: launchPaths })) {
  registerPageScheme();
  app.on("second-instance", (_event, _argv, _folder, data) => {
    open((data as { paths: string[] }).paths);
    if (window?.isMinimized()) window.restore();
    window?.focus();
  });
  app.on("open-file", (event, path) => {
    event.preventDefault();
    open([path]);
  });
  app.on("window-all-closed", () => app.quit());
  void Promise.all([readPreferences(homeFolder()), app.whenReady()]).then(([preferences]) => start(preferences?.theme));
} else app.quit();
