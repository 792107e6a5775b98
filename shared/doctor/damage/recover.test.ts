import { expect, test } from "vitest";
import { stateText } from "../../../e2e/support/states.ts";
import { textOf } from "../../json/slice.ts";
import { encode } from "../../json/text.ts";
import { readState } from "../../state/read.ts";
import { recover } from "./recover.ts";

const objectsOf = ({ resources }) => resources.flatMap(({ instances }) => instances.map(textOf));

test("a state cut at any byte gives back exactly the objects that end before the cut", () => {
  const bytes = encode(stateText({ "t.a": 'é"}]', "t.b[0]": "0", "t.b[1]": "1", 'module.m.t.c["k"]': "\\" }));
  const whole = readState(bytes).resources.flatMap(({ instances }) => instances);
  for (let length = whole[0].start; length < bytes.length - 1; length++) {
    const { document, layers } = recover(bytes.slice(0, length));
    expect([length, layers, objectsOf(document)]).toEqual([
      length,
      ["cut-off"],
      whole.filter(({ end }) => end <= length).map(textOf),
    ]);
  }
});
