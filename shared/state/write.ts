// Turns a document back into bytes. Whatever was not edited is a slice of what was read.
import { type Layout, sameLayout } from "../json/layout.ts";
import {
  append,
  bytesOf,
  concat,
  gatherSmall,
  inLayout,
  laidOut,
  literal,
  type Slice,
  sliceOfBytes,
} from "../json/slice.ts";
import { type Entry, editMembers, joinEntries } from "../json/splice.ts";
import { toJson } from "../json/text.ts";
import { memoByObject } from "../memo.ts";
import { CURRENT_FORMAT, DEPTH, type Resource, type StateDocument } from "./document.ts";
import { RESOURCE_FIELDS } from "./fields.ts";
import { instanceSlices, settled } from "./instance.ts";
import { compareText, insertSorted } from "./order.ts";

const FILE_ORDER = ["version", "terraform_version", "serial", "lineage", "outputs", "resources", "check_results"];

type Edits = Map<string, Slice[] | undefined>;

const scalar = (value: string | number): Slice[] => [literal(toJson(value))];

/** Its own fields in the file's layout, so that unknown ones travel with a moved resource. */
function shellOf({ stored, mode, type }: Resource, layout: Layout): Slice {
  if (!stored) return laidOut(toJson({ mode, type }), layout, DEPTH.resource);
  if (sameLayout(stored.source.layout, layout)) return stored;
  const emptied = editMembers(stored, new Map([["instances", undefined]]), [], DEPTH.resource, stored.instanceList);
  return inLayout(sliceOfBytes(concat(emptied), stored.source.layout), layout, DEPTH.resource);
}

function writeResource(resource: Resource, layout: Layout): Entry {
  const { stored, module, name, instances } = resource;
  const shell = shellOf(resource, layout);
  const inPlace = shell === stored ? stored : undefined;
  const edits: Edits = new Map();
  if (module !== stored?.module) edits.set("module", module ? scalar(module) : undefined);
  if (name !== stored?.name) edits.set("name", scalar(name));
  const provider = instances[0]?.provider === undefined ? resource.provider : undefined;
  if ((provider ?? "") !== (stored?.provider ?? "")) edits.set("provider", provider ? scalar(provider) : undefined);
  if (instances !== inPlace?.instances) {
    const entries = instances.map(
      (instance): Entry =>
        sameLayout(instance.source.layout, layout)
          ? { content: instanceSlices(instance), was: instance }
          : { content: [inLayout(settled(instance), layout, DEPTH.instance)] },
    );
    edits.set("instances", joinEntries("[]", entries, layout, DEPTH.instanceList, inPlace?.instanceList));
  }
  const content =
    edits.size === 0 ? [shell] : editMembers(shell, edits, RESOURCE_FIELDS, DEPTH.resource, inPlace?.instanceList);
  return { content, was: inPlace };
}

/** A resource that the file lists in several blocks stays so, each in its place, until it is edited. */
function resourceEntries({ resources, stored }: StateDocument): Entry[] {
  const { layout } = stored.source;
  const entries = resources
    .filter((resource) => !stored.repeats.has(resource))
    .map((resource) => writeResource(resource, layout));
  const blocks = resources
    .flatMap((resource) => stored.repeats.get(resource) ?? [])
    .map((block) => ({ content: [block], was: block }));
  return insertSorted(entries, blocks, (a, b) => (a.was?.start ?? 0) - (b.was?.start ?? 0));
}

function writeOutputs({ outputs, stored }: StateDocument): Slice[] {
  const { layout } = stored.source;
  const edits: Edits = new Map();
  for (const name of stored.outputs.keys()) if (!outputs.has(name)) edits.set(name, undefined);
  for (const [name, output] of outputs) {
    if (output !== stored.outputs.get(name)) edits.set(name, [inLayout(output, layout, DEPTH.output)]);
  }
  const list = stored.outputs.size > 0 && stored.outputList ? stored.outputList : laidOut("{}", layout, DEPTH.list);
  return editMembers(list, edits, [...outputs.keys()].sort(compareText), DEPTH.list);
}

export const writeState = memoByObject((document: StateDocument): readonly Slice[] => {
  const { stored } = document;
  const { source } = stored;
  if (document.format !== CURRENT_FORMAT) throw new Error(`A format-${document.format} state cannot be written.`);

  const edits: Edits = new Map();
  if (document.terraformVersion !== stored.terraformVersion)
    edits.set("terraform_version", scalar(document.terraformVersion));
  if (document.serial !== stored.serial) edits.set("serial", scalar(document.serial));
  if (document.lineage !== stored.lineage) edits.set("lineage", scalar(document.lineage));
  if (document.checksCleared) edits.set("check_results", [literal("null")]);
  if (document.outputs !== stored.outputs) edits.set("outputs", writeOutputs(document));
  if (document.resources !== stored.resources) {
    edits.set(
      "resources",
      joinEntries("[]", resourceEntries(document), source.layout, DEPTH.list, stored.resourceList),
    );
  }

  const slices: Slice[] = [];
  append(slices, { source, start: 0, end: stored.start });
  for (const slice of editMembers(stored, edits, FILE_ORDER, 0, stored.resourceList)) append(slices, slice);
  append(slices, { source, start: stored.end, end: source.bytes.length });
  return gatherSmall(slices);
});

export const stateChunks = memoByObject((document: StateDocument): readonly Uint8Array[] =>
  writeState(document).map(bytesOf),
);
