import type { Requests } from "../../../shared/api/requests.ts";
import type { Method, Result } from "../../../shared/api.ts";
import type { Session } from "../session/session.ts";

export type Handlers = { [M in Method]: (session: Session, request: Requests[M]) => Result<M> | Promise<Result<M>> };
