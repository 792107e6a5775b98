// Rebuilds a state from `show -json`, which lacks lineage, serial, private data and provider aliases.
import { decode } from "../../json/text.ts";
import { childOf, type JsonNode, parseTree } from "../../json/tree.ts";
import { sensitivePaths } from "../../plan/read-plan.ts";

function impliedType(node: JsonNode): unknown {
  if (node.kind === "array") return ["tuple", node.children.map(impliedType)];
  if (node.kind === "object")
    return ["object", Object.fromEntries(node.children.map((child) => [child.name, impliedType(child)]))];
  return { string: "string", number: "number", boolean: "bool", null: "dynamic" }[node.kind];
}

/** `terraform_data`'s attributes have no fixed type, and so are stored with one. */
const DYNAMIC = new Set(["input", "output", "triggers_replace"]);

/** `undefined` for a plan, or for the output of a state with nothing in it. */
export function rebuildFromShow(bytes: Uint8Array): string | undefined {
  const root = parseTree(bytes);
  const values = childOf(root, "values");
  if (!values) return undefined;
  const raw = (node: JsonNode | undefined): string | undefined => node && decode(bytes, node.start, node.end);
  const object = (members: [string, string | undefined][]): string =>
    `{${members.flatMap(([name, json]) => (json === undefined ? [] : [`${JSON.stringify(name)}:${json}`])).join()}}`;
  const typed = (node: JsonNode, type?: JsonNode): [string, string | undefined][] => [
    ["value", raw(node)],
    ["type", raw(type) ?? JSON.stringify(impliedType(node))],
  ];

  const resources = new Map<string, string[]>();
  const visit = (module: JsonNode | undefined): void => {
    for (const entry of childOf(module, "resources")?.children ?? []) {
      const field = (name: string): string | undefined => raw(childOf(entry, name));
      const isData = childOf(entry, "type")?.text === "terraform_data";
      const attributes = (childOf(entry, "values")?.children ?? []).map((node): [string, string | undefined] => [
        node.name,
        isData && DYNAMIC.has(node.name) && node.kind !== "null" ? object(typed(node)) : raw(node),
      ]);
      const provider = JSON.stringify(`provider["${childOf(entry, "provider_name")?.text}"]`);
      const header = object([
        ["module", raw(childOf(module, "address"))],
        ["mode", field("mode")],
        ["type", field("type")],
        ["name", field("name")],
        ["provider", provider],
      ]);
      resources
        .getOrInsertComputed(header, () => [])
        .push(
          object([
            ["index_key", field("index")],
            ["status", field("tainted") === "true" ? '"tainted"' : undefined],
            ["deposed", field("deposed_key")],
            ["schema_version", field("schema_version")],
            ["attributes", object(attributes)],
            ["sensitive_attributes", JSON.stringify(sensitivePaths(JSON.parse(field("sensitive_values") ?? "{}")))],
            ["dependencies", field("depends_on")],
          ]),
        );
    }
    for (const child of childOf(module, "child_modules")?.children ?? []) visit(child);
  };
  visit(childOf(values, "root_module"));

  const outputs = (childOf(values, "outputs")?.children ?? []).flatMap((output): [string, string][] => {
    const value = childOf(output, "value");
    return value
      ? [
          [
            output.name,
            object([...typed(value, childOf(output, "type")), ["sensitive", raw(childOf(output, "sensitive"))]]),
          ],
        ]
      : [];
  });
  const blocks = [...resources].map(
    ([header, instances]) => `${header.slice(0, -1)},"instances":[${instances.join()}]}`,
  );
  return object([
    ["version", "4"],
    ["terraform_version", raw(childOf(root, "terraform_version"))],
    ["serial", "0"],
    ["lineage", '""'],
    ["outputs", object(outputs)],
    ["resources", `[${blocks.join()}]`],
  ]);
}
