// Where a backend's locking falls short.
import { isOn } from "../services/service.ts";
import type { Backend } from "../stores/backend.ts";
import type { Root } from "./root.ts";
import { environmentOf } from "./setup.ts";

/** A sentence for the review, where the backend as it is set up takes no lock. */
export function missingLock(root: Root): string | undefined {
  const { type, config } = root.backend;
  const remedy = {
    http: !config.lock_address && !environmentOf(root).TF_HTTP_LOCK_ADDRESS && "lock_address",
    s3: !config.dynamodb_table && !isOn(config.use_lockfile) && "use_lockfile",
    consul: String(config.lock) === "false" && "lock = true",
    oss: !config.tablestore_table && "tablestore_table",
  }[type];
  return remedy
    ? `This ${type} backend has no locking, since it lacks ${remedy}. A run that is under way could overwrite this write: make sure that there is none.`
    : undefined;
}

export const lockAdviceFor = ({ backend }: Root): Backend["lockAdvice"] =>
  backend.type === "pg"
    ? ({ id = "PID" }) =>
        `PostgreSQL holds this lock for as long as its connection lasts, and force-unlock does nothing. Stop the run that holds it. If that is gone, end the connection with:\nSELECT pg_terminate_backend(${id});`
    : undefined;
