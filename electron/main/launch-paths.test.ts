import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { pathsIn } from "./launch-paths.ts";

test("a launch names paths, file URLs and namespaces, and neither flags nor the app", () => {
  const file = resolve("my infra/#1.tfstate");
  const operands = ["--no-sandbox", "infra", pathToFileURL(file).href, "kubernetes:lab/default"];
  const expected = [resolve("infra"), file, "kubernetes:lab/default"];
  expect(pathsIn(["statecraft", ...operands], true)).toEqual(expected);
  expect(pathsIn(["electron", "app", ...operands], false)).toEqual(expected);
});
