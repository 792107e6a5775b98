import type { ChangeOf } from "../../../shared/changes/change.ts";
import { putChange } from "../../../shared/changes/put-change.ts";
import { FailureError, fail } from "../../../shared/failure.ts";
import { objectFinder } from "../../../shared/reconcile/diff.ts";
import { maskedFailure } from "../../../shared/secrets/log.ts";
import { quotesSecretOf } from "../../../shared/secrets/quoted.ts";
import { formatInstance, parseAddress } from "../../../shared/state/address.ts";
import type { StateObject } from "../../../shared/state/content.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { OpenState } from "../apply/proposal.ts";
import { withMirror } from "./mirror.ts";
import type { MirrorOptions } from "./private-root.ts";

/** Imports into a mirror holding `document`, and returns the change that would do the same for real. */
export async function importObject(
  { site, store, label }: OpenState,
  document: StateDocument,
  { address: text, id }: { address: string; id: string },
  options: MirrorOptions,
): Promise<{ change: ChangeOf<"put">; object: StateObject }> {
  const address = parseAddress(text);
  if (address.type === undefined || address.mode === "data")
    fail("bad-request", `${text} is not the address of a managed resource.`);
  if (objectFinder(document)(address)) fail("occupied", `${formatInstance(address)} already exists.`);
  if (!site) fail("refused", `${label} belongs to no root, and an import needs the resource's code.`);
  const result = await withMirror(site, options, (mirror) =>
    mirror.import(document, formatInstance(address), id),
  ).catch((error) => {
    throw new FailureError(maskedFailure(error, quotesSecretOf([document])));
  });
  const object = objectFinder(result)(address) ?? fail("cli-failed", `The import left nothing at ${text}.`);
  return { change: { ...putChange(store.id, { scope: "object", ...address }, object), importId: id }, object };
}
