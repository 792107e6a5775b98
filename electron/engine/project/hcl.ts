// Reads blocks and plain values. Nothing is run, and no expression is evaluated beyond `env.NAME` where that is offered.
import grammar from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm?url&inline";
import type { Node, Parser } from "web-tree-sitter";

/** `undefined` for anything computed. */
export type Value = string | boolean | Value[] | { [name: string]: Value } | undefined;

export type Env = (name: string) => string | undefined;

export interface Block {
  type: string;
  labels: string[];
  attributes: Map<string, Value>;
  /** Each attribute's expression as written. */
  sources: Map<string, string>;
  blocks: Block[];
  line: number;
  text: string;
}

let parser: Promise<Parser> | undefined;

async function createParser(): Promise<Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  return new Parser().setLanguage(await Language.load(Buffer.from(grammar.slice(grammar.indexOf(",") + 1), "base64")));
}

function reference(expression: string, env: Env | undefined): string | undefined {
  const [, dotted, indexed] = /^env(?:\.([\w-]+)|\["([^"]+)"\])$/.exec(expression.trim()) ?? [];
  return (dotted ?? indexed) ? env?.(dotted ?? indexed ?? "") : undefined;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Backslashes escape only in a quoted string, not in a heredoc or in JSON. */
export function template(text: string, env: Env | undefined, quoted = false): string | undefined {
  let isKnown = true;
  const result = text.replace(
    /\\(u\p{AHex}{4}|U000\p{AHex}{5}|.)|([$%])\2\{|[$%]\{([^}]*)\}/gsu,
    (match, escaped, doubled, expression) => {
      if (escaped && !quoted) return match;
      if (escaped)
        return escaped.length > 2
          ? String.fromCodePoint(Number.parseInt(escaped.slice(1), 16))
          : (ESCAPES[escaped] ?? escaped);
      const value = doubled ? `${doubled}{` : reference(expression, env);
      isKnown &&= value !== undefined;
      return value ?? "";
    },
  );
  return isKnown ? result : undefined;
}

const childrenOfType = (node: Node | undefined, ...types: string[]): Node[] =>
  node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];

function plainValue(node: Node, env: Env | undefined): Value {
  const { text } = node;
  const [collection] = childrenOfType(childrenOfType(node, "collection_value")[0], "tuple", "object");
  if (collection?.text === text && collection.type === "tuple")
    return childrenOfType(collection, "expression").map((item) => plainValue(item, env));
  if (collection?.text === text) {
    const members = childrenOfType(collection, "object_elem").map((member) => childrenOfType(member, "expression"));
    return Object.fromEntries(
      members.map(([key, value]) => [key && (plainValue(key, undefined) ?? key.text), value && plainValue(value, env)]),
    );
  }
  if (text.startsWith("<<")) return template(text.slice(text.indexOf("\n") + 1, text.lastIndexOf("\n") + 1), env);
  const isString =
    node.type === "string_lit" || /^(literal_value|template_expr)$/.test(node.firstNamedChild?.type ?? "");
  if (isString && /^".*"$/s.test(text)) return template(text.slice(1, -1), env, true);
  return text === "true" || text === "false" ? text === "true" : reference(text, env);
}

function readBlock(node: Node, env: Env | undefined): Block {
  const [type = "", ...labels] = childrenOfType(node, "identifier", "string_lit").map((word) =>
    word.type === "identifier" ? word.text : String(plainValue(word, undefined)),
  );
  // Only where a resource is matters here, and its body can be most of a file.
  const [body] = type === "resource" || type === "data" ? [] : childrenOfType(node, "body");
  const attributes = childrenOfType(body, "attribute").flatMap((attribute) =>
    childrenOfType(attribute, "expression").map(
      (expression) => [attribute.firstNamedChild?.text ?? "", expression] as const,
    ),
  );
  return {
    type,
    labels,
    attributes: new Map(attributes.map(([name, expression]) => [name, plainValue(expression, env)])),
    sources: new Map(attributes.map(([name, { text }]) => [name, text])),
    blocks: childrenOfType(body, "block").map((inner) => readBlock(inner, env)),
    line: node.startPosition.row + 1,
    text: node.text,
  };
}

/** Top-level blocks. Those that a syntax error elsewhere leaves intact are still found. */
export async function readHcl(text: string, env?: Env): Promise<{ blocks: Block[]; errorLine?: number }> {
  parser ??= createParser();
  const tree = (await parser).parse(text);
  const topLevel = (node: Node): Node[] =>
    node.type === "block" ? [node] : childrenOfType(node, "body", "ERROR", "block").flatMap(topLevel);
  const firstError = (node: Node): Node => {
    const inner = node.children.find(({ hasError }) => hasError);
    return inner ? firstError(inner) : node;
  };
  try {
    const root = tree?.rootNode;
    return {
      blocks: (root ? topLevel(root) : []).map((node) => readBlock(node, env)),
      errorLine: root?.hasError ? firstError(root).startPosition.row + 1 : undefined,
    };
  } finally {
    tree?.delete();
  }
}
