import type { Exported } from "../api/plans.ts";

/** What an export says beside its files, each thing once. */
export type Remarks = Record<Exclude<keyof Exported, "files">, Set<string>>;

export const noRemarks = (): Remarks => ({ leftOut: new Set(), caveats: new Set(), notes: new Set() });

export const withRemarks = (files: Exported["files"], { leftOut, caveats, notes }: Remarks): Exported => ({
  files,
  leftOut: [...leftOut],
  caveats: [...caveats],
  notes: [...notes],
});
