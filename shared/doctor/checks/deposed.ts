import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import type { Resource } from "../../state/document.ts";
import { type Problem, staging } from "../problem.ts";
import { putting } from "./edit.ts";

export function* deposedProblems(resource: Resource): Generator<Problem> {
  const deposed = resource.instances.filter((instance) => instance.deposed);
  const current = new Set(
    deposed.length > 0 ? resource.instances.flatMap(({ key, deposed }) => (deposed ? [] : [key])) : [],
  );
  for (const instance of deposed) {
    const object = { resource, instance };
    const target = targetOf(object);
    const isOrphan = !current.has(instance.key);
    const forget = staging("Forget just this object", () => [{ kind: "forget", target }]);
    const promote = staging("Make it the current object", () => [
      putting(object, instance, { ...target, deposed: undefined }),
      { kind: "forget", target },
    ]);
    yield {
      kind: "deposed",
      severity: "warning",
      title: `${addressOfObject(object)} ${isOrphan ? "has no current object" : "is waiting to be destroyed"}`,
      detail: isOrphan
        ? "The next run creates a new object and destroys this one. Promote it if it is the live one, or forget it if it is gone."
        : "A replacement did not finish, and the next run destroys this older object. Forget it if it is gone already, or must not be destroyed.",
      target,
      repairs: isOrphan ? [promote, forget] : [forget],
    };
  }
}
