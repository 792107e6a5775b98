import { expect, test } from "vitest";
import { FORMAT_3, idsOf, PROVIDER, parse, print, stateText } from "../../e2e/support/states.ts";
import { listAddresses } from "./listing.ts";
import { outputValues } from "./outputs.ts";
import { readState } from "./read.ts";
import { documentFaults } from "./validate.ts";

const CLEAN = stateText({ 't.a["é😀"]': "1", "module.m.t.b": "2" }, { outputs: { city: "Zürich" } });
const utf16 = Buffer.from(`\ufeff${CLEAN}`, "utf16le");
const edited = (edit) => JSON.stringify(edit(JSON.parse(CLEAN)));

test.each([
  ["a BOM", Buffer.from(`\ufeff${CLEAN}`)],
  ["UTF-16LE", utf16],
  ["UTF-16BE", Buffer.from(utf16).swap16()],
  ["CRLF", Buffer.from(CLEAN.replaceAll("\n", "\r\n"))],
  ["one line", Buffer.from(edited((state) => state))],
  ["sorted keys", Buffer.from(edited((state) => Object.fromEntries(Object.entries(state).sort())))],
])("a state saved with %s reads the same", (_, bytes) => {
  const document = readState(bytes);
  expect(listAddresses(document)).toEqual(['t.a["é😀"]', "module.m.t.b"]);
  expect(JSON.parse(outputValues(document, []))).toEqual({ city: "Zürich" });
});

test.each([
  ["  \n", "only white space"],
  ["resource {}", "not a state"],
  ["{}", 'no "version"'],
  [edited((state) => ({ ...state, version: undefined })), 'no "version"'],
  [edited((state) => ({ ...state, version: 5, resources: 1 })), "format version 5, newer than the 4"],
  [edited((state) => ({ ...state, version: "1.0.0" })), "a state format from 1 to 4"],
  [edited((state) => ({ ...state, serial: -1 })), '"serial" must be a whole number'],
  ['{"version": 3, "name": "lockfile"}', 'no "modules"'],
  ['{"version": 3, "modules": [7]}', "wrong shape"],
  ['{"format_version": "1.0", "values": {}}', "show -json"],
  ['{"serial": 1, "encrypted_data": "AA=="}', "encrypted by OpenTofu"],
  [CLEAN.slice(0, 300), "cut off"],
  [`${CLEAN}}`, "More text follows"],
  [CLEAN.replace('  "serial"', '<<<<<<< HEAD\n  "serial"'), "git conflict marker at line 4"],
  [CLEAN.replace('"serial": 1,', '"serial": 1, "serial": 2,'), '"serial" appears twice'],
  [CLEAN.replace('"managed"', '"other"'), '"mode" must be'],
])("bad input %# names its cause", (text, cause) => {
  expect(() => parse(text)).toThrow(cause);
});

test("a backend record lists as empty, as it does for Terraform, and says what it is", () => {
  expect(parse('{"version": 3, "backend": {"type": "s3"}}')).toMatchObject({
    resources: [],
    notAState: expect.stringContaining('"s3" backend'),
  });
});

test("zero bytes are no state yet", () => {
  expect(parse("")).toMatchObject({ serial: 0, lineage: "", resources: [] });
});

test("an old format is browsable, outputs included, and cannot be written", () => {
  const document = parse(FORMAT_3);
  expect(document).toMatchObject({ format: 3, serial: 9, lineage: "old-lineage" });
  expect(listAddresses(document)).toEqual([
    "data.null_data_source.d",
    "null_resource.a[0]",
    "null_resource.a[1]",
    "module.m.null_resource.b",
  ]);
  expect(JSON.parse(outputValues(document, []))).toEqual({ region: "eu-west-1" });
  expect(() => print(document)).toThrow("cannot be written");
});

test("repeated resource blocks are joined, as Terraform joins them", () => {
  const block = (key) => JSON.parse(stateText({ [`t.a[${key}]`]: `id${key}` })).resources[0];
  expect(idsOf(edited((state) => ({ ...state, resources: [block(0), block(1)] })))).toEqual({
    "t.a[0]": "id0",
    "t.a[1]": "id1",
  });
});

test.each([
  [CLEAN.replace(JSON.stringify(PROVIDER), JSON.stringify(`module.a[0].${PROVIDER}`)), "silently drop"],
  [CLEAN.replace(`"provider": ${JSON.stringify(PROVIDER)},`, ""), "silently drop"],
  [CLEAN.replace('"module.m"', '"m"'), "invalid module address"],
  [edited((state) => ({ ...state, resources: [state.resources[0], state.resources[0]] })), "appears twice"],
])("what Terraform would drop or refuse is a fault (%#)", (text, cause) => {
  expect(documentFaults(parse(text))).toEqual([expect.stringContaining(cause)]);
});
