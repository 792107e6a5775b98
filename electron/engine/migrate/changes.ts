// Turns a migration's actions into changes. Each action is read against what the ones before it leave.
import type { Change } from "../../../shared/changes/change.ts";
import { moveSource, removalTargets } from "../../../shared/changes/commands.ts";
import { outermost } from "../../../shared/changes/destination.ts";
import { finishDraft } from "../../../shared/changes/draft.ts";
import { matchPattern } from "../../../shared/changes/pattern.ts";
import { draftOf, perform, type Replay } from "../../../shared/changes/replay.ts";
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { parseAddress } from "../../../shared/state/address.ts";
import { parseSource, providerSource, registryFor, TERRAFORM_REGISTRY } from "../../../shared/state/provider.ts";
import type { OpenState } from "../apply/proposal.ts";
import { importObject } from "../proof/import-object.ts";
import type { Migration } from "./read-migration.ts";

async function changesFor(
  [verb, ...operands]: string[],
  replay: Replay,
  from: OpenState,
  to: OpenState,
  home: string,
): Promise<Change[]> {
  const [state, toState] = [from.store.id, to.store.id];
  const [first = "", second = ""] = operands;
  const draft = draftOf(replay, state, { kind: "move" });
  if (verb === "rm")
    return outermost(operands.flatMap((address) => removalTargets(draft, address))).map((target) => ({
      kind: "forget",
      state,
      target,
    }));
  if (verb === "mv" || (verb === "xmv" && !first.includes("*")))
    return [{ kind: "move", state, toState, target: moveSource(draft, first), to: parseAddress(second) }];

  const { document } = finishDraft(draft);
  if (verb === "import") return [(await importObject(from, document, { address: first, id: second }, { home })).change];
  if (verb === "xmv")
    return matchPattern(document.resources, first, second).map(({ target, to }) => ({
      kind: "move",
      state,
      toState,
      target,
      to: parseAddress(to),
    }));
  const sources = document.resources.map(({ provider }) => providerSource(provider));
  const registry = registryFor(from.site?.root.uses, sources);
  const old = parseSource(first, first.startsWith("-/") ? TERRAFORM_REGISTRY : registry);
  return sources.includes(old)
    ? [{ kind: "replace-provider", state, from: old, to: parseSource(second, registry) }]
    : [];
}

/** Fails at the first action that cannot be carried out, naming it, and if no action matches anything. */
export async function migrationChanges(
  { actions }: Migration,
  replay: Replay,
  from: OpenState,
  to: OpenState,
  home: string,
): Promise<{ changes: Change[]; remarks: string[] }> {
  const changes: Change[] = [];
  const remarks: string[] = [];
  for (const words of actions) {
    try {
      const made = await changesFor(words, replay, from, to, home);
      if (made.length === 0) remarks.push(`${words.join(" ")}: this matches nothing.`);
      for (const change of made) {
        perform(replay, change);
        changes.push(change);
      }
    } catch (error) {
      const failure = toFailure(error);
      throw new FailureError({
        ...failure,
        code: failure.code === "not-found" ? "refused" : failure.code,
        message: `${words.join(" ")}: ${failure.message}`,
      });
    }
  }
  if (changes.length === 0) fail("refused", `No action of this migration matches anything in ${from.label}.`);
  return { changes, remarks };
}
