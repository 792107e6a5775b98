import { basename, resolve } from "node:path";
import { FailureError, toFailure } from "../../../shared/failure.ts";
import type { OpenState } from "../apply/proposal.ts";
import { localFileStore } from "./local-file.ts";
import type { Kin } from "./store.ts";

/** Any file as a state, whether or not it exists or belongs to a project. */
export async function openFile(path: string, label = basename(path), kin?: Kin): Promise<OpenState> {
  const store = await localFileStore(resolve(path), kin);
  const reading = await store.read().catch((error) => {
    const failure = toFailure(error);
    throw new FailureError({ ...failure, message: `${label}: ${failure.message}` });
  });
  return { label, project: store.location, store, reading };
}
