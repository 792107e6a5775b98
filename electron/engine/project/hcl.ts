// Reads blocks and literal attributes. Nothing is evaluated, so opening a folder runs nothing.
import grammar from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm?url&inline";
import type { Node, Parser } from "web-tree-sitter";

export interface Block {
  type: string;
  labels: string[];
  /** `undefined` for a value that is not a plain string. */
  attributes: Map<string, string | undefined>;
  blocks: Block[];
}

let parser: Promise<Parser> | undefined;

async function createParser(): Promise<Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  return new Parser().setLanguage(await Language.load(Buffer.from(grammar.slice(grammar.indexOf(",") + 1), "base64")));
}

function stringLiteral(source: string): string | undefined {
  if (!source.startsWith('"') || /(?<!\$)\$\{|(?<!%)%\{/.test(source)) return undefined;
  try {
    return (JSON.parse(source) as string).replace(/([$%])\1\{/g, "$1{");
  } catch {
    return undefined;
  }
}

const childrenOfType = (node: Node | undefined, ...types: string[]): Node[] =>
  node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];

function readBlock(node: Node): Block {
  const [type = "", ...labels] = childrenOfType(node, "identifier", "string_lit").map(
    ({ text }) => stringLiteral(text) ?? text,
  );
  const [body] = childrenOfType(node, "body");
  const attributes = childrenOfType(body, "attribute").map(
    (attribute) =>
      [
        attribute.firstNamedChild?.text ?? "",
        stringLiteral(childrenOfType(attribute, "expression")[0]?.text ?? ""),
      ] as const,
  );
  return { type, labels, attributes: new Map(attributes), blocks: childrenOfType(body, "block").map(readBlock) };
}

/** The top-level blocks of the given types. Those that a syntax error elsewhere leaves intact are still found. */
export async function readHcl(text: string, types: readonly string[]): Promise<Block[]> {
  parser ??= createParser();
  const tree = (await parser).parse(text);
  const topLevel = (node: Node): Node[] =>
    node.type === "block" ? [node] : childrenOfType(node, "body", "ERROR", "block").flatMap(topLevel);
  try {
    return (tree ? topLevel(tree.rootNode) : [])
      .filter((block) => types.includes(block.firstNamedChild?.text ?? ""))
      .map(readBlock);
  } finally {
    tree?.delete();
  }
}
