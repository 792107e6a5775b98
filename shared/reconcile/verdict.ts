// Terraform accepts any push with a higher serial. This looks at the content as well.
import { areTwoObjects, providerOf, sameProvider } from "../state/content.ts";
import { type Content, isEmpty, type StateDocument } from "../state/document.ts";
import { diffOutputs, sameContent } from "./diff.ts";
import type { Ancestor, Side } from "./merge.ts";
import { addressOfObject, trackObjects } from "./tracks.ts";

export type Verdict =
  | { kind: "nothing" | "in-sync" | "same-serial" | "forked" | "unrelated"; newer?: undefined }
  | { kind: "only-one" | "newer" | "probably-newer"; newer: Side };

/** What replacing `overwritten` with `winner` would stop tracking. A renamed object is still tracked. */
export function lostByOverwriting(overwritten: Content, winner: Content): string[] {
  if (isEmpty(overwritten)) return [];
  const objects = trackObjects(overwritten, winner, undefined).flatMap(({ local: old, remote: kept }) => {
    // Under another name and another provider configuration, one ID may well be two objects.
    const isElsewhere =
      old && kept && addressOfObject(old) !== addressOfObject(kept) && !sameProvider(providerOf(old), providerOf(kept));
    return old && (!kept || areTwoObjects(old, kept) || isElsewhere) ? [addressOfObject(old)] : [];
  });
  const outputs = diffOutputs(overwritten, winner).filter(({ after }) => !after);
  return [...objects, ...outputs.map(({ name }) => `output.${name}`)];
}

export interface Sides {
  local: StateDocument | undefined;
  remote: StateDocument | undefined;
  ancestor?: Ancestor;
}

export const areUnrelated = (a: StateDocument, b: StateDocument): boolean =>
  a.lineage !== "" && b.lineage !== "" && a.lineage !== b.lineage;

export function verdictOf({ local, remote, ancestor }: Sides): Verdict {
  if (!local || !remote)
    return local || remote ? { kind: "only-one", newer: local ? "local" : "remote" } : { kind: "nothing" };
  if (areUnrelated(local, remote) && !ancestor?.isOurRecord) return { kind: "unrelated" };
  if (sameContent(local, remote)) return { kind: "in-sync" };
  if (ancestor?.proven) {
    if (sameContent(remote, ancestor.content)) return { kind: "newer", newer: "local" };
    if (sameContent(local, ancestor.content)) return { kind: "newer", newer: "remote" };
  }
  if (local.serial === remote.serial) return { kind: "same-serial" };
  // Both sides differ from a proven ancestor, so whichever was overwritten would lose work.
  if (ancestor?.proven) return { kind: "forked" };
  const [newer, higher, lower] =
    local.serial > remote.serial ? (["local", local, remote] as const) : (["remote", remote, local] as const);
  return lostByOverwriting(lower, higher).length === 0 ? { kind: "probably-newer", newer } : { kind: "forked" };
}
