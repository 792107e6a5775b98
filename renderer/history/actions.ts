import type { TimelineEntry } from "../../shared/api/compare.ts";
import type { StateView } from "../../shared/api/overview.ts";
import type { Version } from "../../shared/api/requests.ts";
import { fail } from "../../shared/failure.ts";
import { listed } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { toast } from "../ui/toasts.tsx";

export async function restore(state: StateView, version: Version, addresses?: string[]): Promise<void> {
  const { untracked } = await engine.restore({ state: state.id, version, addresses });
  if (untracked.length > 0)
    toast(`The restore is staged. It would stop tracking ${listed(untracked)}. The review lists each.`, "warn");
  else toast("The restore is staged");
}

/** Puts one object back as it was in the version before `entry`. */
export async function restoreToBefore(state: StateView, entry: TimelineEntry, address: string): Promise<void> {
  const { entries } = await engine.timeline({ state: state.id });
  // The state as it is now has a new time whenever it is listed.
  const at = entries.findIndex(
    ({ version, time }) =>
      JSON.stringify(version) === JSON.stringify(entry.version) && (version.kind === "state" || time === entry.time),
  );
  const before = at === -1 ? undefined : entries[at + 1];
  await restore(state, before?.version ?? fail("not-found", "The version before that is no longer kept."), [address]);
}

export async function revert(apply: string): Promise<void> {
  const { leftAlone } = await engine.revert({ apply });
  if (leftAlone.length > 0) toast(`The revert is staged. Later work is kept on ${listed(leftAlone)}.`, "warn");
  else toast("The revert is staged");
}

export async function revertLast({ id, label }: StateView): Promise<void> {
  const { entries } = await engine.timeline({ state: id });
  const last = entries.find(({ apply }) => apply)?.apply;
  await revert(last ?? fail("not-found", `The history of ${label} holds no Apply by Statecraft.`));
}

export async function exportVersion(version: Version): Promise<void> {
  const [path] = await desktop.choose({ kind: "save", name: "snapshot.tfstate" });
  if (!path) return;
  await engine.exportVersion({ version, path });
  toast(`Exported to ${path}`);
}
