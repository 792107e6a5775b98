// Two states laid side by side, for the window and the command line alike.

import { expectNoRivals } from "../../../shared/reconcile/rivals.ts";
import { type Sides, type Verdict, verdictOf } from "../../../shared/reconcile/verdict.ts";
import { wordVerdict } from "../../../shared/reconcile/wording.ts";
import { CURRENT_FORMAT, type StateDocument } from "../../../shared/state/document.ts";
import type { OpenState } from "../apply/proposal.ts";
import type { Vault } from "../data/vault.ts";
import type { Reading } from "../stores/store.ts";
import { cliForUpgrade } from "../terraform/find-cli.ts";
import { upgradeState } from "../terraform/upgrade.ts";
import { findAncestor, type NamedAncestor } from "./ancestor.ts";

export interface LocalInput {
  label: string;
  /** Absent where it does not exist. An old format is here as an upgraded copy. */
  document: StateDocument | undefined;
  encrypted?: boolean;
  /** Set where it is a file, which can be pulled into. */
  file?: OpenState;
}

export interface Pairing {
  local: LocalInput;
  remote: OpenState;
  ancestor: NamedAncestor | undefined;
}

export async function comparableDocument(
  { home }: Vault,
  { bytes, document, exists }: Reading,
): Promise<StateDocument | undefined> {
  if (!exists) return undefined;
  return document.format === CURRENT_FORMAT ? document : upgradeState(home, await cliForUpgrade(undefined), bytes);
}

export const fileInput = async (vault: Vault, file: OpenState): Promise<LocalInput> => ({
  label: file.label,
  document: await comparableDocument(vault, file.reading),
  encrypted: file.reading.encrypted,
  file,
});

export async function pairWithFile(vault: Vault, file: OpenState, remote: OpenState): Promise<Pairing> {
  const local = await fileInput(vault, file);
  expectNoRivals(local.label, local.document);
  expectNoRivals(remote.label, remote.reading.document);
  return { local, remote, ancestor: local.document && (await findAncestor(vault, local.document, file, remote)) };
}

export function judgePairing({ local, remote, ancestor }: Pairing): {
  verdict: Verdict;
  headline: string;
  advice: string;
} {
  const { exists, document } = remote.reading;
  const sides: Sides = {
    local: local.document,
    remote: exists ? document : undefined,
    ancestor,
  };
  const verdict = verdictOf(sides);
  return { verdict, ...wordVerdict(verdict, sides, { local: local.label, remote: remote.label }) };
}
