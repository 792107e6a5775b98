// Connects the window to the engine and to what happens outside the page.

import { isOffered, runCommand } from "../commands/actions.tsx";
import { commandsForKey } from "../commands/keys.ts";
import { keepMenusCurrent } from "../commands/native-menus.ts";
import { closeComparison } from "../compare/store.ts";
import { connect, engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useEngine } from "../engine/store.ts";
import { parseLayout, useLayout } from "../layout/layout.ts";
import { rememberLayout, reopen } from "../layout/remember.ts";
import { closeAllDialogs, useDialog } from "../ui/dialog.tsx";
import { isAskingAboutExposure } from "../ui/exposure.tsx";
import { useMenu } from "../ui/menu.tsx";
import { reporting, toast } from "../ui/toasts.tsx";
import { keepFocus } from "./keep-focus.ts";
import { openPaths, showAnyState } from "./open.ts";

const isModal = (): boolean =>
  Boolean(useDialog.getState().dialog || useMenu.getState().menu || isAskingAboutExposure());

async function recoverEngine(): Promise<void> {
  const paths = useEngine.getState().projects.map(({ path }) => path);
  closeAllDialogs();
  await connect();
  closeComparison();
  await engine.open({ paths });
  toast("The engine stopped and has been restarted. Your staged changes are kept.", "warn");
}

async function start(): Promise<void> {
  // Asked first, because connecting hands over the launch's paths.
  const asking = desktop.lastLayout();
  const connecting = connect();
  const { text, hasPaths } = await asking;
  const layout = parseLayout(text);
  const isReopening = !hasPaths && Boolean(layout?.projects.length);
  useLayout.setState({ sizes: layout?.sizes ?? {}, isReopening });
  try {
    await connecting;
    if (layout && isReopening) await reopen(layout);
  } finally {
    useLayout.setState({ isReopening: false });
  }
  rememberLayout();
  if (!hasPaths) showAnyState();
}

export function listenToDesktop(): void {
  desktop.onOpen(openPaths);
  desktop.onCommand((command) => isModal() || runCommand(command));
  desktop.onEngineRestart(() => reporting(recoverEngine));
  keepMenusCurrent();
  keepFocus();
  void reporting(start);

  addEventListener("keydown", (event) => {
    const commands = isModal() || event.defaultPrevented ? [] : commandsForKey(event);
    if (commands.length > 0) event.preventDefault();
    const command = commands.find(isOffered);
    if (command) runCommand(command);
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
