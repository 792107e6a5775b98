// Connects the window to the engine and to what happens outside the page.
import { runCommand } from "../commands/actions.tsx";
import { commandForKey } from "../commands/keys.ts";
import { closeComparison } from "../compare/store.ts";
import { connect, engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useEngine } from "../engine/store.ts";
import { show, usePanes } from "../panes/store.ts";
import { closeDialog, useDialog } from "../ui/dialog.tsx";
import { isAskingAboutExposure } from "../ui/exposure.tsx";
import { useMenu } from "../ui/menu.tsx";
import { reporting, toast } from "../ui/toasts.tsx";
import { openPaths } from "./open.ts";

const isModal = (): boolean =>
  Boolean(useDialog.getState().dialog || useMenu.getState().menu || isAskingAboutExposure());

async function recoverEngine(): Promise<void> {
  const paths = useEngine.getState().projects.map(({ path }) => path);
  closeDialog();
  await connect();
  closeComparison();
  await engine.open({ paths });
  toast("The engine stopped and has been restarted. Your staged changes are kept.", "warn");
}

/** Projects that the engine reopened for their staged changes start with one of those on show. */
async function start(): Promise<void> {
  await connect();
  const states = Object.values(useEngine.getState().states);
  const first = states.find(({ staged, reading }) => staged || reading) ?? states[0];
  if (first && !usePanes.getState().panes[0]?.state) show(first.id);
}

export function listenToDesktop(): void {
  desktop.onOpen(openPaths);
  desktop.onCommand((command) => isModal() || runCommand(command));
  desktop.onEngineRestart(() => reporting(recoverEngine));
  void reporting(start);

  addEventListener("keydown", (event) => {
    const command = isModal() || event.defaultPrevented ? undefined : commandForKey(event);
    if (!command) return;
    event.preventDefault();
    runCommand(command);
  });
  addEventListener("focus", () => engine.rescan().catch(() => {}));
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void openPaths(files.map((file) => desktop.pathOf(file)).filter(Boolean));
  });
}
