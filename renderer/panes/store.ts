import { create } from "zustand";
import type { StateView } from "../../shared/api/overview.ts";
import type { StateId } from "../../shared/changes/change.ts";
import type { Target } from "../../shared/state/target.ts";
import { engine } from "../engine/connection.ts";
import { isUnread, useEngine } from "../engine/store.ts";
import { focusSoon } from "../ui/focus.ts";

export const PANE_TABS = ["resources", "outputs", "graph", "problems", "history", "run"] as const;

export type PaneTab = (typeof PANE_TABS)[number];

export interface Pane {
  state?: StateId;
  tab: PaneTab;
  filter: string;
  /** Rows that are open or, while filtering, closed. */
  toggled: string[];
  /** By row ID. */
  selection: ReadonlyMap<string, Target>;
  /** A new object each time that the tree should scroll to it. */
  cursor?: { index: number; id: string; center?: boolean };
  anchor: number;
  /** It was restored at launch, and does not contact its backend until the user asks. */
  waits?: boolean;
}

const NOTHING: Pane["selection"] = new Map();

export const paneFor = (state?: StateId): Pane => ({
  state,
  tab: "resources",
  filter: "",
  toggled: [],
  selection: NOTHING,
  anchor: 0,
});

export const usePanes = create<{ panes: Pane[]; active: number }>(() => ({ panes: [paneFor()], active: 0 }));

/** Restored on a remote state that nobody has asked for since. */
export const isWaiting = ({ waits }: Pane, state: StateView): boolean =>
  Boolean(waits) && state.remote && isUnread(state);

export const paneAt = (index: number): Pane => usePanes.getState().panes[index] ?? paneFor();

export const activePane = (): Pane => paneAt(usePanes.getState().active);

export const updatePane = (index: number, update: Partial<Pane>): void =>
  usePanes.setState(({ panes }) => ({
    panes: panes.map((pane, at) => (at === index ? { ...pane, ...update } : pane)),
  }));

export const activate = (active: number): void => usePanes.setState({ active });

/** The selection is dropped, so that no key acts on rows that the filter hides. */
export const setFilter = (index: number, filter: string): void =>
  updatePane(index, { filter, toggled: [], selection: NOTHING, cursor: undefined, anchor: 0 });

export const clearSelection = (index: number): void => updatePane(index, { selection: NOTHING });

export function toggleRow(index: number, id: string): void {
  const { toggled } = paneAt(index);
  updatePane(index, { toggled: toggled.includes(id) ? toggled.filter((other) => other !== id) : [...toggled, id] });
}

export function showIn(index: number, state: StateId | undefined): void {
  usePanes.setState(({ panes }) => {
    const next = [...panes];
    next[index] = state && panes[index]?.state === state ? { ...panes[index], waits: false } : paneFor(state);
    return { panes: next, active: index };
  });
}

/** In the pane that has it already, or else in the active one. Returns that pane. */
export function show(state: StateId): number {
  const { panes, active } = usePanes.getState();
  const holder = panes[active]?.state === state ? active : panes.findIndex((pane) => pane.state === state);
  const index = holder === -1 ? active : holder;
  showIn(index, state);
  return index;
}

export const showBeside = (state: StateId): void =>
  showIn(usePanes.getState().panes.length === 1 ? 1 : 1 - usePanes.getState().active, state);

export const closePane = (index: number): void =>
  usePanes.setState(({ panes }) => ({ panes: panes.toSpliced(index, 1), active: 0 }));

/** Opens the way to a row, selects it and scrolls to it. */
export async function reveal(
  index: number,
  target: Target,
  { keepFilter, tab = "resources" }: { keepFilter?: boolean; tab?: PaneTab } = {},
): Promise<void> {
  if (!keepFilter && paneAt(index).filter) setFilter(index, "");
  const { state, filter, toggled } = paneAt(index);
  const found = state ? await engine.locate({ view: { state, filter, toggled }, target }) : undefined;
  if (!found?.row || paneAt(index).state !== state) return;
  const { id } = found.row;
  updatePane(index, {
    tab,
    toggled: found.toggled,
    selection: new Map([[id, found.row.target]]),
    cursor: { index: found.index, id, center: true },
    anchor: found.index,
  });
}

/** A state's ID follows its location, which an init can change. Its pane stays with it by name. */
useEngine.subscribe(({ states }, { states: before }) => {
  for (const [index, { state, tab }] of usePanes.getState().panes.entries()) {
    const successor =
      state && !states[state] && Object.values(states).find(({ label }) => label === before[state]?.label);
    if (successor) updatePane(index, { ...paneFor(successor.id), tab });
  }
});

export function focusInPane(index: number, selector: string): void {
  focusSoon(`[data-pane="${index}"] ${selector}`);
}
