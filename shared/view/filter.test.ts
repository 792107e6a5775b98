import { expect, test } from "vitest";
import { encode } from "../json/text.ts";
import { readState } from "../state/read.ts";
import { textTerm } from "./filter.ts";

test.each([
  ["t.web", [0, 12, "Blue", 'a"b']],
  ["blue", ["Blue"]],
  ["1", [12]],
  ['"]', ["Blue", 'a"b']],
  ["web[1", [12]],
  ['b["a\\"b"]', ['a"b']],
  ["web0", []],
])("the word %s passes the instances whose addresses hold it", (word, keys) => {
  const instances = [0, 12, "Blue", 'a"b'].map((index_key) => ({ index_key }));
  const state = { version: 4, resources: [{ mode: "managed", type: "t", name: "Web", instances }] };
  const [resource] = readState(encode(JSON.stringify(state))).resources;
  expect(textTerm(word)(resource, resource.instances).map(({ key }) => key)).toEqual(keys);
});
