import { ONE_LINE } from "../json/layout.ts";
import { concat, inLayout, laidOut, type Slice, textOf } from "../json/slice.ts";
import { editMembers } from "../json/splice.ts";
import { decode, toJson } from "../json/text.ts";
import { providerOf, type StateObject } from "../state/content.ts";
import { settled } from "../state/instance.ts";
import type { ObjectTarget } from "../state/target.ts";
import type { Change, ChangeOf, StateId } from "./change.ts";

/** Makes `target` hold this object, or nothing. */
export function putChange(state: StateId, target: ObjectTarget, object: StateObject | undefined): ChangeOf<"put"> {
  if (!object) return { kind: "put", state, target, provider: "" };
  const oneLine = inLayout(settled(object.instance), ONE_LINE, 0);
  const deposed = target.deposed === undefined ? undefined : [laidOut(toJson(target.deposed), ONE_LINE, 0)];
  const json =
    object.instance.deposed === target.deposed
      ? textOf(oneLine)
      : decode(concat(editMembers(oneLine, new Map([["deposed", deposed]]), ["index_key", "status", "deposed"], 0)));
  return { kind: "put", state, target, provider: providerOf(object), json };
}

export const putOutputChange = (state: StateId, name: string, output: Slice | undefined): Change => ({
  kind: "put-output",
  state,
  name,
  json: output && textOf(output),
});
