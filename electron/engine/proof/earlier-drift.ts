// A refresh in an object's new place also finds what was changed outside Terraform before it moved.
// Refreshing it in its old place too tells that from a move into the wrong account.

import type { StateId } from "../../../shared/changes/change.ts";
import type { Located } from "../../../shared/changes/draft.ts";
import type { RunPlan } from "../../../shared/plan/read-plan.ts";
import { addressOfObject } from "../../../shared/reconcile/tracks.ts";
import { providerOf } from "../../../shared/state/content.ts";
import { parseProvider } from "../../../shared/state/provider.ts";
import type { OpenState } from "../apply/proposal.ts";
import { listFolder } from "../files.ts";
import { blocksOfFolder } from "../project/blocks.ts";
import type { Root } from "../project/root.ts";
import { withMirror } from "./mirror.ts";
import type { MirrorOptions } from "./private-root.ts";
import { planRefreshing } from "./refresh.ts";

/** An object for which a refresh in its new place has planned something. */
export interface Suspect {
  before: Located;
  /** What that refresh found. */
  found: ReturnType<RunPlan["found"]>;
}

/** These reach no account, so they have no configuration to lose. */
const SELF_CONTAINED = /\/hashicorp\/(local|null|random|tls|time|archive)$/;

/** A provider whose block has left with the code falls back on the default account, where it finds nothing either. */
async function looksWhereItDid({ path }: Root, object: Located): Promise<boolean> {
  const { source = "", alias } = parseProvider(providerOf(object)) ?? {};
  // Without its block, an aliased provider cannot plan at all.
  if (alias || SELF_CONTAINED.test(source)) return true;
  for await (const { blocks } of blocksOfFolder(path, await listFolder(path), /provider/)) {
    const own = blocks.filter(({ type, labels }) => type === "provider" && source.endsWith(`/${labels[0]}`));
    if (own.some(({ attributes }) => !attributes.has("alias"))) return true;
  }
  return false;
}

/** Those that look the same from their old place. One that cannot be refreshed there is not among them. */
export async function driftedEarlier<S extends Suspect>(
  suspects: readonly S[],
  states: readonly OpenState[],
  options: MirrorOptions,
): Promise<S[]> {
  const bySource = new Map<StateId, S[]>();
  for (const suspect of suspects) bySource.getOrInsertComputed(suspect.before.state, () => []).push(suspect);
  const drifted: S[] = [];
  for (const { site, store, reading } of states) {
    const own = bySource.get(store.id);
    if (!site || !own) continue;
    const addresses = own.map(({ before }) => addressOfObject(before));
    const plan = await withMirror(site, options, (mirror) => planRefreshing(mirror, reading.document, addresses)).catch(
      () => undefined,
    );
    for (const suspect of own) {
      const { before, found } = suspect;
      if (!plan || plan.found(addressOfObject(before)) !== found) continue;
      if (found !== undefined || (await looksWhereItDid(site.root, before))) drifted.push(suspect);
    }
  }
  return drifted;
}
