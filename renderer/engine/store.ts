import { create } from "zustand";
import type { Overview, RootView, StateView } from "../../shared/api/overview.ts";
import type { Progress } from "../../shared/api/review.ts";
import type { StateId } from "../../shared/changes/change.ts";
import type { Failure } from "../../shared/failure.ts";

interface EngineStore extends Overview {
  progress?: Progress;
  /** How many requests to change what is staged have kept the user waiting. */
  slowStagings: number;
}

export const useEngine = create<EngineStore>(() => ({
  projects: [],
  states: {},
  recents: [],
  staged: { steps: [], troubled: 0 },
  slowStagings: 0,
}));

const unlessSame = <T>(old: T | undefined, next: T): T =>
  old !== undefined && JSON.stringify(old) === JSON.stringify(next) ? old : next;

/** What has not changed stays the same object, so that hundreds of rows are not drawn again for the sake of one. */
export function showOverview(overview: Overview): void {
  const { projects, states } = useEngine.getState();
  useEngine.setState({
    ...overview,
    projects: unlessSame(projects, overview.projects),
    states: Object.fromEntries(
      Object.entries(overview.states).map(([id, state]) => [id, unlessSame(states[id], state)]),
    ),
  });
}

export const canCancelStaging = ({ slowStagings, progress }: EngineStore): boolean =>
  slowStagings > 0 && (!progress || progress.done < progress.total);

export const useStateView = (id: StateId | undefined): StateView | undefined =>
  useEngine(({ states }) => (id ? states[id] : undefined));

export const stateView = (id: StateId | undefined): StateView | undefined =>
  id ? useEngine.getState().states[id] : undefined;

export const isUnread = ({ summary, failure, reading }: StateView): boolean => !summary && !failure && !reading;

/** A refresh that the user stopped leaves nothing wrong with what is on show. */
export const faultOf = ({ summary, failure }: StateView): Failure | undefined =>
  summary && failure?.code === "cancelled" ? undefined : failure;

export const wasStopped = ({ summary, failure, reading }: StateView): boolean =>
  !summary && !reading && failure?.code === "cancelled";

export const useRootView = (key: string | undefined): RootView | undefined =>
  useEngine(({ projects }) => projects.flatMap(({ roots }) => roots).find((root) => root.key === key));
