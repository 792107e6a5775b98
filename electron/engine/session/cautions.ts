// What a plan leads to that only the other open states can tell.
import type { Plan } from "../../../shared/changes/plan.ts";
import { addressOfObject, identityFinder } from "../../../shared/reconcile/tracks.ts";
import { copiesIn } from "../../../shared/secrets/copies.ts";
import { guardInstance } from "../../../shared/secrets/find.ts";
import type { Content } from "../../../shared/state/document.ts";
import { providerSource, TERRAFORM_REGISTRY, TOFU_REGISTRY } from "../../../shared/state/provider.ts";
import type { Session } from "./session.ts";

/** A caution names examples, so looking at this many objects is enough. */
const EXAMINED = 1000;

function trackedTwice({ slots }: Session, { documents, effects }: Plan): string[] {
  const added = effects.flatMap(({ kind, after }) => (kind === "added" ? [after] : [])).slice(0, EXAMINED);
  return [...(added.length > 0 ? slots : [])].flatMap(([id, { reading, label }]) => {
    const find = reading && identityFinder(documents.get(id) ?? reading.document);
    return added.flatMap((object) => {
      const twin = object.state === id ? undefined : find?.(object);
      return twin
        ? [
            `${addressOfObject(object)} is also tracked in ${label}, as ${addressOfObject(twin)}. Either root could destroy it under the other.`,
          ]
        : [];
    });
  });
}

function aboutArrivals({ slots }: Session, { documents, effects }: Plan): string[] {
  const arrivals = effects.flatMap(({ before, after }) =>
    before && after && before.state !== after.state ? [{ before, after }] : [],
  );
  return arrivals.slice(0, EXAMINED).flatMap(({ before, after }) => {
    const [from, to] = [slots.get(before.state), slots.get(after.state)];
    if (!from?.reading || !to?.reading) return [];
    const cautions: string[] = [];
    const foreign = { terraform: TOFU_REGISTRY, tofu: TERRAFORM_REGISTRY, unknown: undefined }[
      to.site?.root.uses ?? "unknown"
    ];
    const source = providerSource(after.resource.provider);
    if (foreign && source.startsWith(foreign))
      cautions.push(`${to.label} uses the other CLI's registry, not ${source}. Replace that provider there.`);
    const masked = (content: Content): number => guardInstance(after.instance, copiesIn(content)).secrets.size;
    if (masked(from.reading.document) > masked(documents.get(after.state) ?? to.reading.document)) {
      cautions.push(
        `${addressOfObject(after)} holds a copy of a secret that ${from.label} marks and ${to.label} does not, so it will be shown there.`,
      );
    }
    return cautions;
  });
}

export const cautionsFor = (session: Session, plan: Plan): string[] => [
  ...new Set([...trackedTwice(session, plan), ...aboutArrivals(session, plan)]),
];
