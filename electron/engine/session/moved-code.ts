// The blocks that the destination of a move between roots still lacks.
import type { Review } from "../../../shared/api/review.ts";
import type { Effect } from "../../../shared/changes/outcome.ts";
import { maskCode } from "../../../shared/secrets/log.ts";
import { withoutKeys } from "../../../shared/state/address.ts";
import { listFolder } from "../files.ts";
import { blocksOfFolder } from "../project/blocks.ts";
import { labelIn, type Session } from "./session.ts";
import { copiesFor } from "./shown.ts";

async function moduleCalls(folder: string): Promise<Map<string, string>> {
  const calls = new Map<string, string>();
  for await (const { blocks } of blocksOfFolder(folder, await listFolder(folder), /module/))
    for (const {
      type,
      labels: [name = ""],
      text,
    } of blocks)
      if (type === "module" && !calls.has(name)) calls.set(name, text);
  return calls;
}

const OUTER_MODULE = /^module\.([^.]+)\.(.*)$/;

export async function movedCode(session: Session, effects: readonly Effect[]): Promise<Review["movedCode"]> {
  const callsByFolder = new Map<string, Promise<Map<string, string>>>();
  const callsIn = (folder: string) =>
    callsByFolder.getOrInsertComputed(folder, () => moduleCalls(folder).catch(() => new Map()));
  const blocks = new Map<string, Map<string, string>>();
  for (const { before, after } of effects) {
    if (!before || !after) continue;
    const [from, to] = [before, after].map(({ state }) => session.slots.get(state)?.root);
    const [old, next] = [withoutKeys(before.resource.address), withoutKeys(after.resource.address)];
    if (!from || from.setup.path === to?.setup.path || to?.code?.value?.resources.has(next)) continue;
    // What keeps its place inside a module needs that module's call, unless the destination has one already.
    const [[, oldCall = "", oldInner], [, nextCall = "", nextInner]] = [
      OUTER_MODULE.exec(old) ?? [],
      OUTER_MODULE.exec(next) ?? [],
    ];
    const needsCall = oldInner && oldInner === nextInner && !(to && (await callsIn(to.setup.path)).has(nextCall));
    const text = needsCall ? (await callsIn(from.setup.path)).get(oldCall) : from.code?.value?.resources.get(old)?.text;
    if (text)
      blocks
        .getOrInsertComputed(after.state, () => new Map())
        .getOrInsertComputed(text, () => maskCode(text, copiesFor(session, before.state)));
  }
  return [...blocks].map(([state, texts]) => ({
    label: labelIn(session)(state),
    text: `${[...texts.values()].join("\n\n")}\n`,
  }));
}
