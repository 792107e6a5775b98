// Faults that only a provider's schema shows: from the CLI's error, or for `terraform_data`, whose schema we know.
import { ONE_LINE } from "../../json/layout.ts";
import { concat, inLayout } from "../../json/slice.ts";
import { editMembers } from "../../json/splice.ts";
import { decode } from "../../json/text.ts";
import { childOf } from "../../json/tree.ts";
import { findMember } from "../../json/walk.ts";
import { objectFinder } from "../../reconcile/diff.ts";
import { addressOfObject, targetOf } from "../../reconcile/tracks.ts";
import { areTwoObjects, type StateObject } from "../../state/content.ts";
import type { Instance, StateDocument } from "../../state/document.ts";
import { instanceTree, parseInstance, settled, withField } from "../../state/instance.ts";
import { rowTarget } from "../../view/rows.ts";
import { plural } from "../../words.ts";
import { type Problem, type Surroundings, staging } from "../problem.ts";
import { putting } from "./edit.ts";

const numberIn = (instance: Instance, field: string): number =>
  Number(childOf(instanceTree(instance), field)?.text ?? 0);

const about = ({ resource, instance }: StateObject) =>
  ({ severity: "error", target: rowTarget(resource, instance) }) as const;

function newerSchema(object: StateObject, supported: number | undefined, { backups }: Surroundings): Problem {
  const version = numberIn(object.instance, "schema_version");
  const fromBackups = backups.flatMap(({ name, document }) => {
    const old = objectFinder(document)(targetOf(object));
    const fits = old && !areTwoObjects(old, object) && numberIn(old.instance, "schema_version") < version;
    return fits ? [staging(`Take it from ${name}`, () => [putting(object, old.instance)])] : [];
  });
  const lower =
    supported === undefined
      ? []
      : [
          staging(`Set its schema version to ${supported}, at your own risk`, () => [
            putting(object, withField(object.instance, "schema_version", supported)),
          ]),
        ];
  return {
    ...about(object),
    kind: "newer-schema",
    title: `${addressOfObject(object)} was written by a newer provider`,
    detail:
      "Every plan fails. Upgrading the provider is the safe way out. A backup's copy may be out of date, and a lowered version works only if the attributes still fit.",
    command: "terraform init -upgrade",
    repairs: [...fromBackups.slice(0, 1), ...lower],
  };
}

const newerIdentity = (object: StateObject): Problem => ({
  ...about(object),
  kind: "newer-identity",
  title: `${addressOfObject(object)} has an identity that its provider does not know`,
  detail: "Every plan fails. The provider records the identity again at the next refresh.",
  repairs: [
    staging(
      "Remove the identity",
      () => [
        putting(object, withField(withField(object.instance, "identity", undefined), "identity_schema_version", 0)),
      ],
      true,
    ),
  ],
});

function withoutAttribute(pending: Instance, name: string): Instance {
  const instance = parseInstance(decode(concat([inLayout(settled(pending), ONE_LINE, 0)])));
  const attributes = { source: instance.source, start: instance.attributesAt, end: instance.attributesEnd };
  return parseInstance(
    decode(
      concat(
        editMembers(
          instance,
          new Map([["attributes", editMembers(attributes, new Map([[name, undefined]]), [], 0)]]),
          [],
          0,
        ),
      ),
    ),
  );
}

const unsupportedAttribute = (objects: readonly [StateObject, ...StateObject[]], name: string): Problem => ({
  ...about(objects[0]),
  kind: "unsupported-attribute",
  title: `${objects.length > 1 ? `${plural(objects.length, "instance")} of ${objects[0].resource.type} have` : `${addressOfObject(objects[0])} has`} the attribute "${name}", which the provider may lack`,
  detail: "show and state show fail. A refresh with the present provider also removes it.",
  command: "terraform apply -refresh-only",
  repairs: [
    staging(`Remove "${name}"`, () =>
      objects.map((object) => putting(object, withoutAttribute(object.instance, name))),
    ),
  ],
});

const DATA_ATTRIBUTES = new Set(["id", "input", "output", "triggers_replace"]);

/** Up to Terraform 1.15. A later one may have changed the schema. */
export function* builtInSchemaProblems(
  { terraformVersion }: StateDocument,
  object: StateObject,
  surroundings: Surroundings,
): Generator<Problem> {
  if (object.resource.type !== "terraform_data" || !/^1\.(\d|1[0-5])\./.test(terraformVersion)) return;
  if (numberIn(object.instance, "schema_version") > 0) yield newerSchema(object, 0, surroundings);
  if (numberIn(object.instance, "identity_schema_version") > 0) yield newerIdentity(object);
  const unknown = childOf(instanceTree(object.instance), "attributes")?.children.filter(
    ({ name }) => !DATA_ATTRIBUTES.has(name),
  );
  for (const { name } of unknown ?? []) yield unsupportedAttribute([object], name);
}

function digestMismatch(text: string): Problem {
  const field = (name: string, fallback: string): string =>
    new RegExp(`${name}: +([\\w./:-]+)`).exec(text)?.[1] ?? fallback;
  const digest = /(?:Calculated checksum:|following value:) +([0-9a-f]{32})/.exec(text)?.[1] ?? "MD5_OF_THE_OBJECT";
  const item = { LockID: { S: `${field("Bucket", "BUCKET")}/${field("Key", "KEY")}-md5` }, Digest: { S: digest } };
  return {
    kind: "digest-mismatch",
    severity: "error",
    title: "The S3 object does not match its digest in DynamoDB",
    detail:
      "The object was replaced without its digest, or a write was interrupted. First check that the object is the state that you expect; then record its digest.",
    command: `aws dynamodb put-item --table-name YOUR_LOCK_TABLE --item '${JSON.stringify(item)}'`,
    repairs: [],
  };
}

export function* problemsInOutput(
  output: string,
  document: StateDocument | undefined,
  surroundings: Surroundings,
): Generator<Problem> {
  const text = output.replace(/^[│╷╵]/gm, "").replace(/\s+/g, " ");
  if (text.includes("does not have the expected content")) yield digestMismatch(text);
  const objects = (document?.resources ?? []).flatMap((resource) =>
    resource.instances.map((instance) => ({ resource, instance })),
  );
  const newer =
    /(identity )?schema version \d+ for (\S+) in state does not match version (\d+)|current state of (\S+) was created by a newer provider/g;
  for (const [, identity, named, supported, vaguelyNamed] of text.matchAll(newer)) {
    for (const object of objects.filter((each) =>
      [addressOfObject(each), each.resource.address].includes(named ?? vaguelyNamed ?? ""),
    )) {
      // A plan words both alike, and an identity is the cheaper one to rule out.
      const mayBeIdentity = identity || (vaguelyNamed && numberIn(object.instance, "identity_schema_version") > 0);
      if (mayBeIdentity) yield newerIdentity(object);
      if (!identity && numberIn(object.instance, "schema_version") > Number(supported ?? 0))
        yield newerSchema(object, supported ? Number(supported) : undefined, surroundings);
    }
  }
  for (const name of new Set(
    [...text.matchAll(/unsupported attribute "([^"]+)"/g)].map(([, name]) => name as string),
  )) {
    const holders = objects.filter(
      ({ instance }) => findMember(instance.source.bytes, instance.attributesAt, name) !== -1,
    );
    for (const type of new Set(holders.map(({ resource }) => resource.type))) {
      yield unsupportedAttribute(holders.filter(({ resource }) => resource.type === type) as [StateObject], name);
    }
  }
}
