import type { StateId } from "../../shared/changes/change.ts";
import { closeComparison } from "../compare/store.ts";
import { engine } from "../engine/connection.ts";
import { show } from "../panes/store.ts";
import { reporting } from "../ui/toasts.tsx";

export function showOpened({ show: state }: { show?: StateId }): void {
  closeComparison();
  if (state) show(state);
}

export const openPaths = (paths: string[]): Promise<void> =>
  reporting(async () => paths.length > 0 && showOpened(await engine.open({ paths })));
