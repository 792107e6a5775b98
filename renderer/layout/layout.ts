// What the window remembers between launches.
import { create } from "zustand";
import type { StateId } from "../../shared/changes/change.ts";
import { PANE_TABS, type PaneTab } from "../panes/store.ts";

/** For each row of panels, each panel's share of it. */
type Sizes = Record<string, Record<string, number>>;

export interface Layout {
  version: 1;
  projects: string[];
  panes: { state?: StateId; tab: PaneTab }[];
  active: number;
  sizes: Sizes;
}

export const useLayout = create<{ sizes: Sizes; isReopening: boolean }>(() => ({ sizes: {}, isReopening: false }));

const isShare = (value: unknown): boolean => typeof value === "number" && value > 0 && value <= 100;

/** Nothing in it is precious, so a damaged or newer one is simply ignored. */
export function parseLayout(text: string): Layout | undefined {
  try {
    const layout: Layout = JSON.parse(text);
    const { version, projects, panes, active, sizes } = layout;
    const isSound =
      version === 1 &&
      projects.every((path) => typeof path === "string") &&
      panes.length <= 2 &&
      panes.every(({ state = "", tab }) => typeof state === "string" && PANE_TABS.includes(tab)) &&
      Number.isInteger(active) &&
      active in panes &&
      Object.values(sizes).every((shares) => Object.values(shares).every(isShare));
    return isSound ? layout : undefined;
  } catch {
    return undefined;
  }
}
