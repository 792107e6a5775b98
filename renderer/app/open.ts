import type { StateId } from "../../shared/changes/change.ts";
import { closeComparison } from "../compare/store.ts";
import { engine } from "../engine/connection.ts";
import { useEngine } from "../engine/store.ts";
import { paneAt, paneFor, show, updatePane, usePanes } from "../panes/store.ts";
import { reporting } from "../ui/toasts.tsx";

export function showOpened({ show: state }: { show?: StateId }): void {
  closeComparison();
  if (state) show(state);
}

/** Fills an empty first pane, preferably with staged changes, for which the engine reopens a project by itself. */
export function showAnyState(preferred?: StateId): void {
  const states = Object.values(useEngine.getState().states);
  const first = preferred ?? (states.find(({ staged, reading }) => staged || reading) ?? states[0])?.id;
  if (first && !paneAt(0).state) updatePane(0, paneFor(first));
}

const shownStates = (): string =>
  usePanes
    .getState()
    .panes.map(({ state }) => state)
    .join();

export async function openPaths(paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const before = shownStates();
  await reporting(async () => {
    const opened = await engine.open({ paths });
    // A project is listed before the engine answers, and the user may have chosen a state by then.
    if (shownStates() === before) showOpened(opened);
    else showAnyState(opened.show);
  });
  showAnyState();
}
