import { expect, test } from "vitest";
import { stateOf } from "../../e2e/support/states.ts";
import { examineDocument } from "./examine.ts";

const manyKeys = (count) =>
  stateOf(
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`t.a[${n}]`, n === count - 1 ? { private: 1 } : `${n}`]),
    ),
  );
const kindsIn = (steps) => steps.filter(Boolean).map(({ kind }) => kind);

test("the examination of one large resource can be paused, and one that is given up leaves nothing unfound", () => {
  const document = manyKeys(2000);
  const [first] = examineDocument(document, { backups: [] });
  expect(first).toBeUndefined();

  const steps = [...examineDocument(document, { backups: [] })];
  expect(steps.findIndex(Boolean)).toBeGreaterThan(5);
  expect(kindsIn(steps)).toEqual(kindsIn([...examineDocument(manyKeys(2), { backups: [] })]));
  expect(kindsIn([...examineDocument(document, { backups: [] })])).toEqual(kindsIn(steps));
});
