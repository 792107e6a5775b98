// Faults inside one instance.
import type { Action } from "../../changes/change.ts";
import { fromBinary, toBinary } from "../../json/binary.ts";
import { skipValue } from "../../json/scanner.ts";
import { bytesOf } from "../../json/slice.ts";
import { decode } from "../../json/text.ts";
import { childOf } from "../../json/tree.ts";
import { walkMembers } from "../../json/walk.ts";
import { addressOfObject } from "../../reconcile/tracks.ts";
import { withoutKeys } from "../../state/address.ts";
import type { StateObject } from "../../state/content.ts";
import type { Instance } from "../../state/document.ts";
import { instanceTree, parseInstance, settled, withDependencies, withField } from "../../state/instance.ts";
import { instanceFault, isDependency } from "../../state/validate.ts";
import { rowTarget } from "../../view/rows.ts";
import { splitRepeatedKeys } from "../damage/sides.ts";
import { type Problem, staging } from "../problem.ts";
import { wholeOf } from "./addresses.ts";
import { putting } from "./edit.ts";

/** A value that should be a list, as one. */
function listIn(instance: Instance, field: string): unknown[] {
  const list = childOf(instanceTree(instance), field);
  return [list ? JSON.parse(decode(settled(instance).source.bytes, list.start, list.end)) : []].flat();
}

/** Terraform 0.11 wrote `a.b.0` and `a.b.*`. What cannot be understood is dropped; the next apply records it again. */
const mendedDependencies = (instance: Instance): Instance =>
  withDependencies(
    instance,
    [
      ...new Set(
        listIn(instance, "dependencies").map((name) =>
          withoutKeys(String(name).replace(/\p{C}/gu, "")).replace(/\.(\d+|\*)$/, ""),
        ),
      ),
    ].filter(isDependency),
  );

/** Emptying the list would load too, but would unmark the secret. */
function mendedPaths(instance: Instance): Instance {
  const paths = listIn(instance, "sensitive_attributes");
  const stepOf = (step: unknown): unknown => (typeof step === "string" ? { type: "get_attr", value: step } : step);
  const loose = paths.filter((path) => !Array.isArray(path));
  const wrapped = loose.every((path) => typeof path === "string") ? loose.map((path) => [path]) : [loose];
  return withField(
    instance,
    "sensitive_attributes",
    [...paths.filter(Array.isArray), ...wrapped].map((path) => path.map(stepOf)),
  );
}

function withoutBadPaths(instance: Instance): Instance {
  const marking = (paths: unknown[]): Instance => settled(withField(instance, "sensitive_attributes", paths));
  return marking(listIn(instance, "sensitive_attributes").filter((path) => !instanceFault(marking([path]))));
}

/** A field that was unreadable and is now empty compares as unchanged, so the write has to be asked for. */
const rewriting = (object: StateObject, instance: Instance) => (): Action[] => [
  putting(object, instance),
  { kind: "set-provider", target: wholeOf(object.resource), provider: object.resource.provider },
];

function repeatedAttribute({ source: { bytes }, attributesAt }: Instance): string | undefined {
  const names = new Set<string>();
  let repeated: string | undefined;
  walkMembers(bytes, attributesAt, (name, at) => {
    if (names.size === names.add(name).size) repeated = name;
    return skipValue(bytes, at);
  });
  return repeated;
}

export function* fieldProblems(object: StateObject): Generator<Problem> {
  const { resource, instance } = object;
  const fault = instanceFault(instance);
  const repeated = fault ? undefined : repeatedAttribute(instance);
  if (!fault && repeated === undefined) return;
  const about = { severity: "error", target: rowTarget(resource, instance) } as const;
  if (fault) {
    const mendOnce = (faulty: Instance): Instance => {
      const field = /^"(\w+)"/.exec(instanceFault(faulty) ?? "")?.[1];
      return settled(
        field === "dependencies"
          ? mendedDependencies(faulty)
          : field === "sensitive_attributes"
            ? mendedPaths(faulty)
            : faulty,
      );
    };
    const mended = mendOnce(mendOnce(instance));
    const repairs = !instanceFault(mended)
      ? [staging("Rewrite it in the right form", rewriting(object, mended), true)]
      : !instanceFault(withoutBadPaths(mended))
        ? [staging("Drop the unreadable paths, which unmarks their values", rewriting(object, withoutBadPaths(mended)))]
        : [];
    yield {
      ...about,
      kind: "malformed-field",
      title: `${addressOfObject(object)} has a malformed field`,
      detail: `${fault}. Terraform refuses the state, without naming the resource.${repairs.length > 0 ? "" : " Correct it with Edit JSON."}`,
      repairs,
    };
    return;
  }
  const versions = splitRepeatedKeys(toBinary(bytesOf(settled(instance))));
  const keeping = (label: string, text: string) =>
    staging(label, () => [putting(object, parseInstance(decode(fromBinary(text))))]);
  yield {
    ...about,
    kind: "repeated-keys",
    severity: "warning",
    title: `${addressOfObject(object)} has "${repeated}" twice`,
    detail: "Two versions of it are mixed, and Terraform silently keeps the last value.",
    repairs: [keeping("Keep the first values", versions.first), keeping("Keep the last values", versions.second)],
  };
}
