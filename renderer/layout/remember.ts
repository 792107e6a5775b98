import type { StateId } from "../../shared/changes/change.ts";
import { toFailure } from "../../shared/failure.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useEngine } from "../engine/store.ts";
import { paneFor, usePanes } from "../panes/store.ts";
import { toast } from "../ui/toasts.tsx";
import { type Layout, useLayout } from "./layout.ts";

/** Contacts no backend that opening the same projects by hand would not. */
export async function reopen({ projects, panes, active }: Layout): Promise<void> {
  const untouched = usePanes.getState().panes;
  const shownFirst: (StateId | undefined)[] = [];
  for (const path of projects) {
    try {
      shownFirst.push((await engine.reopenProject({ path })).show);
    } catch (error) {
      toast(`A project was not reopened. ${toFailure(error).message}`, "warn");
    }
  }
  // The user may have been quicker than a slow project.
  if (usePanes.getState().panes !== untouched || shownFirst.length === 0) return;
  const { states } = useEngine.getState();
  // A backend's workspaces may be listed later, but a file that is not there now is gone.
  const kept = panes.filter(({ state }) => state && (states[state] || !state.startsWith("file:")));
  if (kept.length === 0) return;
  usePanes.setState({
    active: Math.min(active, kept.length - 1),
    panes: kept.map(({ state, tab }) => ({
      ...paneFor(state),
      // The History tab asks the backend for its versions.
      tab: tab === "history" && !state?.startsWith("file:") ? "resources" : tab,
      waits: !shownFirst.includes(state),
    })),
  });
}

export function rememberLayout(): void {
  let saved = "";
  function save(): void {
    const { panes, active } = usePanes.getState();
    const text = JSON.stringify({
      version: 1,
      projects: useEngine.getState().projects.map(({ path }) => path),
      panes: panes.map(({ state, tab }) => ({ state, tab })),
      active,
      sizes: useLayout.getState().sizes,
    } satisfies Layout);
    if (text !== saved) desktop.saveLayout(text);
    saved = text;
  }
  for (const store of [useEngine, usePanes, useLayout]) store.subscribe(save);
  save();
}
