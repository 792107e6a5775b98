import { useEffect, useRef, useState } from "react";
import type { Requests } from "../../shared/api/requests.ts";
import type { Method, Result } from "../../shared/api.ts";
import { type Failure, toFailure } from "../../shared/failure.ts";
import { engine } from "./connection.ts";

export interface Query<M extends Method> {
  /** The latest answer, which stays until the next arrives so that nothing flickers. */
  value?: Result<M>;
  /** The request that `value` answers. */
  request?: Requests[M];
  failure?: Failure;
  pending: boolean;
  again(): void;
}

/** An answer that takes longer is waiting for a backend, which the next may not need. */
const patience = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 3000));

/**
 * Asks again whenever the request or `revision` differs. A `null` request asks nothing. Requests that are typed faster
 * than they are answered go `oneAtATime`, and those that are out of date by their turn are skipped.
 */
export function useQuery<M extends Method>(
  method: M,
  request: Requests[M] | null,
  revision?: string,
  { oneAtATime = false } = {},
): Query<M> {
  const [round, setRound] = useState(0);
  const again = (): void => setRound((last) => last + 1);
  const key = JSON.stringify({ method, request, revision, round });
  const [answer, setAnswer] = useState<Omit<Query<M>, "pending" | "again"> & { key?: string }>({});
  const lastAsked = useRef<Promise<unknown>>(Promise.resolve());

  useEffect(() => {
    const { method, request } = JSON.parse(key) as { method: M; request: Requests[M] | null };
    if (request === null) return setAnswer({});
    let isCurrent = true;
    const ask = (): Promise<unknown> =>
      engine[method](request).then(
        (value) => isCurrent && setAnswer({ key, request, value }),
        (error) => isCurrent && setAnswer({ key, failure: toFailure(error) }),
      );
    if (!oneAtATime) void ask();
    else lastAsked.current = lastAsked.current.then(() => isCurrent && Promise.race([ask(), patience()]));
    return () => {
      isCurrent = false;
    };
  }, [key, oneAtATime]);

  return request === null ? { pending: false, again } : { ...answer, pending: answer.key !== key, again };
}
