import type { Inspection } from "../../../shared/api/browse.ts";
import type { Requests } from "../../../shared/api/requests.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { resourcesIn } from "../../../shared/changes/draft.ts";
import { fail } from "../../../shared/failure.ts";
import { childOf } from "../../../shared/json/tree.ts";
import { objectFinder } from "../../../shared/reconcile/diff.ts";
import { guardInstance, guardOutput } from "../../../shared/secrets/find.ts";
import { maskCode } from "../../../shared/secrets/log.ts";
import { editableJson, editBasis, maskedJson, revealedJson } from "../../../shared/secrets/mask.ts";
import { withoutKeys } from "../../../shared/state/address.ts";
import { providerOf } from "../../../shared/state/content.ts";
import type { Resource } from "../../../shared/state/document.ts";
import { dependenciesOf, instanceTree } from "../../../shared/state/instance.ts";
import { describeProvider, providerSource } from "../../../shared/state/provider.ts";
import { addressOf, formatTarget, objectTarget, type Target } from "../../../shared/state/target.ts";
import { dependencyClosure, moduleMap, neighbourhood } from "../../../shared/view/graph.ts";
import { relationsOf } from "../../../shared/view/relations.ts";
import { standsAlone } from "../../../shared/view/rows.ts";
import { isDeparted, jointMark } from "../../../shared/view/tree.ts";
import { attributesOf, type NamedValue, plainText, valueAt, valueView } from "../../../shared/view/values.ts";
import { plural } from "../../../shared/words.ts";
import { type Session, slotOf } from "../session/session.ts";
import {
  copiesFor,
  findShown,
  findShownObject,
  shownDocument,
  shownTree,
  withDependenciesFollowed,
} from "../session/shown.ts";
import { expectChangeable } from "../session/staging.ts";
import type { Handlers } from "./handlers.ts";

function namedValues(session: Session, { state, of }: Requests["values"]): NamedValue[] {
  const isCopy = copiesFor(session, state);
  if (of !== "outputs") return attributesOf(guardInstance(findShownObject(session, state, of).instance, isCopy));
  return [...shownDocument(session, state).outputs].flatMap(([name, output]) => {
    const guarded = guardOutput(name, output, isCopy);
    const node = childOf(guarded.tree, "value");
    return node ? [{ name, node, guarded }] : [];
  });
}

function inspect(session: Session, { state, target }: Requests["inspect"]): Inspection {
  const address = formatTarget(target);
  if (target.scope === "module") {
    const module =
      shownTree(session, state).modules.get(target.module) ??
      fail("not-found", `${address} is no longer in this state.`);
    const facts = [
      plural(module.objects, "instance"),
      ...(module.modules.length > 0 ? [plural(module.modules.length, "child module")] : []),
    ];
    return { address, facts, isObject: false, dependencies: 0, mark: jointMark(module.marks, module.objects) };
  }
  const { resource, instances, markOf } = findShown(session, state, target);
  const [instance] = instances;
  const block = slotOf(session, state).root?.code?.value?.resources.get(withoutKeys(resource.address));
  const code = block && { ...block, text: maskCode(block.text, copiesFor(session, state)) };
  const place = code ? [`${code.file}:${code.line}`] : [];
  const dependencies = instance ? dependenciesOf(instance).length : 0;
  if (target.scope === "resource" || !instance) {
    const mark = jointMark(
      instances.flatMap((instance) => markOf(instance) ?? []),
      instances.length,
    );
    return {
      address,
      code,
      facts: [
        ...(instance
          ? [
              describeProvider(resource.provider),
              plural(instances.filter((one) => !isDeparted(markOf(one))).length || instances.length, "instance"),
            ]
          : ["not in the state"]),
        ...place,
      ],
      isObject: false,
      isAbsent: !instance,
      dependencies,
      mark,
    };
  }
  const facts = [
    describeProvider(providerOf({ resource, instance })),
    `schema ${childOf(instanceTree(instance), "schema_version")?.text ?? 0}`,
    ...(instance.tainted ? ["tainted"] : []),
    ...place,
  ];
  return { address, facts, code, isObject: true, dependencies, mark: markOf(instance) };
}

function selectedResources(
  session: Session,
  state: StateId,
  targets: readonly Target[],
): { all: readonly Resource[]; selected: Resource[] } {
  const base = withDependenciesFollowed(session, state);
  const draft = { state, base, opened: new Map() };
  return {
    all: base.resources,
    selected: [...new Set(targets.flatMap((target) => resourcesIn(draft, target)))].map(({ header }) => header),
  };
}

export const inspectHandlers = {
  inspect,

  values: (session, request) =>
    namedValues(session, request).map(({ name, node, guarded }) => ({ ...valueView(node, guarded.secrets), name })),

  revealValue: (session, request) => valueView(valueAt(namedValues(session, request), request.path).node, new Set()),

  valueText: (session, request) => plainText(valueAt(namedValues(session, request), request.path)),

  json(session, { state, target, form }) {
    const { instance } = findShownObject(session, state, target);
    const print = { masked: maskedJson, revealed: revealedJson, editable: editableJson }[form];
    const guarded = guardInstance(instance, copiesFor(session, state));
    if (form === "editable") expectChangeable(session, [state]);
    return { text: print(guarded), basis: form === "editable" ? editBasis(guarded) : "" };
  },

  relations(session, { state, target }) {
    if (target.scope === "module") return { dependencies: [], dependants: [] };
    const { resource, instances } = findShown(session, state, target);
    const document = withDependenciesFollowed(session, state);
    const final = instances.map(
      (instance) => objectFinder(document)(objectTarget(resource, instance))?.instance ?? instance,
    );
    return relationsOf(document.resources, resource, final);
  },

  graph(session, { state, targets }) {
    const { all, selected } = selectedResources(session, state, targets);
    return selected.length > 0 ? neighbourhood(all, selected) : moduleMap(all);
  },

  withDependencies(session, { state, targets }) {
    const { all, selected } = selectedResources(session, state, targets);
    return dependencyClosure(all, selected).map(
      (resource): Target => ({ scope: standsAlone(resource) ? "instance" : "resource", ...addressOf(resource) }),
    );
  },

  providers(session, { state }) {
    const counts = new Map<string, number>();
    for (const { provider } of shownDocument(session, state).resources) {
      counts.set(providerSource(provider), (counts.get(providerSource(provider)) ?? 0) + 1);
    }
    return [...counts].map(([source, resources]) => ({ source, resources }));
  },
} satisfies Partial<Handlers>;
