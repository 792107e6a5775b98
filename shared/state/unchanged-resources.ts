// Two versions of a state are mostly the same bytes. Comparing those is several times quicker than reading them again.
import { repeatsAt, type Source } from "../json/slice.ts";
import { memoByObject } from "../memo.ts";
import type { Resource, StateDocument } from "./document.ts";
import { type ReadResource, readResource } from "./read-resource.ts";

const positionsIn = memoByObject(
  (resources: readonly Resource[]) => new Map(resources.map(({ address }, position) => [address, position])),
);

/** A resource that was joined from several blocks is more than its first. */
const isOneBlock = (resource: Resource | undefined): resource is ReadResource =>
  resource !== undefined && resource.instances === resource.stored?.instances;

/** Reads a file's resources in turn. One that repeats a resource of `like` to the byte is that same object. */
export function resourceReader(source: Source, like: StateDocument | undefined): (start: number) => ReadResource {
  if (!like) return (start) => readResource(source, start);
  const { resources } = like.stored;
  let next = 0;
  return (start) => {
    const expected = resources[next];
    if (isOneBlock(expected) && repeatsAt(expected.stored, source, start)) {
      next++;
      return expected;
    }
    const resource = readResource(source, start);
    next = (positionsIn(resources).get(resource.address) ?? next - 1) + 1;
    return resource;
  };
}
