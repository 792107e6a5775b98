import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FORMAT_3, parse, stateOf } from "../../e2e/support/states.ts";
import { searchValues } from "../view/search.ts";
import { copiesIn } from "./copies.ts";
import { guardInstance, visibleId } from "./find.ts";
import { editableJson, maskedJson, maskedPair, restoreMasked } from "./mask.ts";

const attribute = (value) => ({ type: "get_attr", value });
const index = (value) => ({ type: "index", value: { value, type: typeof value } });
const SECRET = "s3cr3t-value";

const guard = (document, at = 0) => guardInstance(document.resources[at].instances[0], copiesIn(document));
const found = (document, query) => [...searchValues(document, query, copiesIn(document))].filter(Boolean);

test.each([
  ["a marked attribute", { attributes: { a: SECRET }, sensitive_attributes: [[attribute("a")]] }],
  [
    "a marked item",
    { attributes: { a: ["x", { k: SECRET }] }, sensitive_attributes: [[attribute("a"), index(1), index("k")]] },
  ],
  [
    "a marked part of a dynamic value",
    {
      attributes: { a: { value: { k: SECRET }, type: ["object", { k: "string" }] } },
      sensitive_attributes: [[attribute("a"), attribute("k")]],
    },
  ],
  [
    "a marked member of a set",
    { attributes: { a: [SECRET] }, sensitive_attributes: [[attribute("a"), index(SECRET)]] },
  ],
  ["anything under malformed marks", { attributes: { a: SECRET }, sensitive_attributes: "a" }],
  [
    "a copy",
    { attributes: { a: SECRET, b: [SECRET], c: `echo ${SECRET};` }, sensitive_attributes: [[attribute("a")]] },
  ],
  ["private data", { private: SECRET }],
  [
    "a secret by name",
    {
      attributes: {
        master_password: SECRET,
        authToken: SECRET,
        private_key_pem: SECRET,
        passwords: [SECRET],
        secret_string: SECRET,
      },
    },
  ],
  ["a named variable", { attributes: { env: [{ name: "DB_PASSWORD", value: SECRET }] } }],
  ...[
    "SECRET_KEY=",
    "export GITHUB_TOKEN_RO=",
    "DB_PASSWORD = ",
    "password:  ",
    "password=$",
    'echo {"password":"',
    "Authorization: Bearer ",
  ].map((start) => [start, { attributes: { a: start + SECRET } }]),
  [
    "a data source name",
    {
      attributes: {
        a: `root:${SECRET}@tcp(db:3306)/x`,
        b: `https://u:a/${SECRET}@h`,
        primary_key: SECRET,
        secret_id: SECRET,
      },
    },
  ],
  ["a PEM key", { attributes: { a: `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}` } }],
  ["credentials in a URL", { attributes: { a: `postgres://app:${SECRET}@db/x` } }],
  [
    "a secret in a JSON string",
    { attributes: { a: JSON.stringify([{ environment: [{ name: "API_KEY", value: SECRET }] }]) } },
  ],
])("%s is masked, and not found by a search", (_, fields) => {
  const document = stateOf({ "t.a": fields });
  expect(maskedJson(guard(document))).not.toContain(SECRET);
  expect(found(document, "s3cr3t")).toEqual([]);
});

test("flat attributes are masked too", () => {
  expect(maskedJson(guard(parse(FORMAT_3)))).not.toContain("flat-secret");
});

test("a copy of a sensitive output is masked in another resource, and as its ID", () => {
  const document = stateOf({ "t.a": SECRET }, { outputs: { o: { value: SECRET, type: "string", sensitive: true } } });
  expect(maskedJson(guard(document))).not.toContain(SECRET);
  expect(visibleId(document.resources[0].instances[0], copiesIn(document))).toBeUndefined();
});

test("what only describes a secret stays visible and searchable", () => {
  const attributes = {
    secret_arn: "arn:aws:secretsmanager:eu-west-1:1:secret:db",
    secret_id: "arn:x",
    password_length: 12,
    http_tokens: "required",
    public_key: "ssh-rsa A<b>",
    password: "",
    url: "https://h:8443/a@b",
    city: "ZÜRICH",
  };
  const document = stateOf({ "t.a": { attributes } });
  expect(JSON.parse(maskedJson(guard(document))).attributes).toEqual(attributes);
  expect(found(document, "RSA a<b")).toMatchObject([{ address: "t.a", match: { path: "public_key" } }]);
  expect(found(document, "zürich")).toHaveLength(1);
  expect(found(document, "public_key")).toEqual([]);
});

test("masked values survive an edit, wherever it moves them", () => {
  const guarded = guard(stateOf({ "t.a": { attributes: { passwords: ["first", "second"], size: 1 } } }));
  const edited = JSON.parse(editableJson(guarded));
  edited.attributes = { passwords: [...edited.attributes.passwords.reverse(), "third"], size: 2 };
  expect(JSON.parse(restoreMasked(JSON.stringify(edited), guarded)).attributes).toEqual({
    passwords: ["second", "first", "third"],
    size: 2,
  });
  expect(() => restoreMasked(editableJson(guarded).replace("#1", "#1x"), guarded)).toThrow("was altered");
});

test("a diff says only that a secret differs, even where just one side marks it, and unfolds JSON strings", () => {
  const left = guard(stateOf({ "t.a": { attributes: { a: "old-value", token: "same", policy: '{"x":[1]}' } } }));
  const right = guard(
    stateOf({
      "t.a": {
        attributes: { a: "new-value", token: "same", policy: '{"x":[2]}' },
        sensitive_attributes: [[attribute("a")]],
      },
    }),
  );
  expect(maskedPair(left, right).map((text) => JSON.parse(text).attributes)).toEqual([
    { a: "••••••••", token: "••••••••", policy: { "(JSON in a string)": { x: [1] } } },
    { a: "•••••••• (differs)", token: "••••••••", policy: { "(JSON in a string)": { x: [2] } } },
  ]);
});

test("a text is a copy exactly when it is, or holds enough of, a marked string, in whatever order texts are asked", () => {
  const word = (maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "a", "a", "b", '"', "é"), maxLength, size: "max" });
  fc.assert(
    fc.property(
      fc.array(word(9), { minLength: 1 }),
      fc.array(fc.tuple(word(2), fc.nat(), word(9))),
      (secrets, asked) => {
        const marked = (key) => ({ attributes: { key }, sensitive_attributes: [[attribute("key")]] });
        const isCopy = copiesIn(stateOf(Object.fromEntries(secrets.map((key, n) => [`t.a[${n}]`, marked(key)]))));
        for (const [before, pick, other] of asked) {
          for (const text of [before + secrets[pick % secrets.length], other]) {
            const holds = (secret) =>
              secret.length >= 6 ? text.includes(secret) : secret.length >= 4 && text === secret;
            expect(isCopy(text)).toBe(secrets.some(holds));
          }
        }
      },
    ),
    { numRuns: 500 },
  );
});
