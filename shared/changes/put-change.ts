import { ONE_LINE } from "../json/layout.ts";
import { bytesOf, concat, inLayout, laidOut, type Slice, textOf } from "../json/slice.ts";
import { editMembers } from "../json/splice.ts";
import { decode, toJson } from "../json/text.ts";
import { providerOf, type StateObject } from "../state/content.ts";
import type { Instance } from "../state/document.ts";
import { parseInstance, settled } from "../state/instance.ts";
import { readInstance } from "../state/read-resource.ts";
import type { ObjectTarget } from "../state/target.ts";
import type { Change, ChangeOf, StateId } from "./change.ts";

/** What a change's JSON was made from. A merge or restore of thousands need not respace each to one line and back. */
const originals = new WeakMap<Change, Instance>();

/** Makes `target` hold this object, or nothing. */
export function putChange(state: StateId, target: ObjectTarget, object: StateObject | undefined): ChangeOf<"put"> {
  if (!object) return { kind: "put", state, target, provider: "" };
  const instance = settled(object.instance);
  const oneLine = inLayout(instance, ONE_LINE, 0);
  const put = (json: string): ChangeOf<"put"> => ({ kind: "put", state, target, provider: providerOf(object), json });
  if (instance.deposed !== target.deposed) {
    const deposed = target.deposed === undefined ? undefined : [laidOut(toJson(target.deposed), ONE_LINE, 0)];
    return put(
      decode(concat(editMembers(oneLine, new Map([["deposed", deposed]]), ["index_key", "status", "deposed"], 0))),
    );
  }
  const change = put(textOf(oneLine));
  originals.set(change, instance);
  return change;
}

/** In a source of its own, which is how a plan tells it from what the state held already. */
export function instancePut(change: ChangeOf<"put">, json: string): Instance {
  const original = originals.get(change);
  return original ? readInstance({ bytes: bytesOf(original), layout: original.source.layout }, 0) : parseInstance(json);
}

export const putOutputChange = (state: StateId, name: string, output: Slice | undefined): Change => ({
  kind: "put-output",
  state,
  name,
  json: output && textOf(output),
});
