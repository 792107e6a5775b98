import { requests } from "../../shared/api/requests.ts";
import { isStaging } from "../../shared/api/staging.ts";
import type { EngineEnd, Method, WindowEnd } from "../../shared/api.ts";
import { fail, toFailure } from "../../shared/failure.ts";
import { bulkHandlers } from "./handlers/bulk.ts";
import { clusterHandlers } from "./handlers/clusters.ts";
import { codeHandlers } from "./handlers/code.ts";
import { compareHandlers } from "./handlers/compare.ts";
import { editHandlers } from "./handlers/edits.ts";
import type { Handlers } from "./handlers/handlers.ts";
import { historyHandlers } from "./handlers/history.ts";
import { inspectHandlers } from "./handlers/inspect.ts";
import { lockHandlers } from "./handlers/locks.ts";
import { moveHandlers } from "./handlers/moves.ts";
import { planHandlers } from "./handlers/plans.ts";
import { problemHandlers } from "./handlers/problems.ts";
import { projectHandlers } from "./handlers/projects.ts";
import { reviewHandlers } from "./handlers/review.ts";
import { runHandlers } from "./handlers/runs.ts";
import { searchHandlers } from "./handlers/search.ts";
import { settingsHandlers } from "./handlers/settings.ts";
import { treeHandlers } from "./handlers/tree.ts";
import { noteRequest } from "./pausing.ts";
import { overviewOf } from "./session/overview.ts";
import { examineSoon } from "./session/problems.ts";
import { endRuns } from "./session/running.ts";
import type { Session } from "./session/session.ts";
import { whileWanted } from "./session/staging-request.ts";
import { startSession } from "./session/start.ts";

const handlers: Handlers = {
  ...projectHandlers,
  ...treeHandlers,
  ...inspectHandlers,
  ...searchHandlers,
  ...moveHandlers,
  ...editHandlers,
  ...reviewHandlers,
  ...compareHandlers,
  ...historyHandlers,
  ...planHandlers,
  ...runHandlers,
  ...bulkHandlers,
  ...codeHandlers,
  ...problemHandlers,
  ...lockHandlers,
  ...clusterHandlers,
  ...settingsHandlers,
};

function handle(session: Session, method: Method, request: unknown): unknown {
  const checked = Object.hasOwn(requests, method) ? requests[method].safeParse(request) : undefined;
  if (!checked?.success) fail("bad-request", `The engine was sent a malformed "${method}" request.`);
  return handlers[method](session, checked.data as never);
}

/** Overviews that no request waits for must not come faster than the window can draw them. */
const REST_MS_PER_STATE = 1;

export interface Engine extends EngineEnd {
  /** Resolves once no request is under way, so that quitting never cuts a write short. */
  idle(): Promise<void>;
}

/** Nothing is looked at until `environment` is settled, since it decides where states and CLIs are. */
export function serve(home: string, environment: Promise<void>, window: WindowEnd): Engine {
  let isDue = false;
  let restUntil = 0;
  const tellWindow = (session: Session): void => {
    if (!isDue) return;
    window.overviewChanged(overviewOf(session));
    void examineSoon(session);
    isDue = false;
    restUntil = performance.now() + session.slots.size * REST_MS_PER_STATE;
  };
  const starting: Promise<Session> = environment.then(() =>
    startSession(home, {
      progressed: (progress) => window.progressed(progress),
      changed() {
        const [tell, rest] = [() => starting.then(tellWindow), restUntil - performance.now()];
        if (!isDue) void (rest > 0 ? setTimeout(tell, rest) : setImmediate(tell));
        isDue = true;
      },
    }),
  );
  const writing = new Set<Promise<unknown>>();

  return {
    async call(method, request) {
      const session = await starting;
      noteRequest();
      const start = async (): Promise<unknown> => handle(session, method, request);
      const work = isStaging(method) ? whileWanted(session, start) : start();
      if (method === "apply" || method === "prove" || method.startsWith("stage")) writing.add(work);
      try {
        return { value: await work };
      } catch (error) {
        return { failure: toFailure(error) };
      } finally {
        writing.delete(work);
        // The window learns what changed before it learns that its request is done.
        tellWindow(session);
      }
    },
    idle: async () => void (await Promise.allSettled([starting.then(endRuns), ...writing])),
  };
}
