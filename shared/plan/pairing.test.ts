import { expect, test } from "vitest";
import { pairPlans } from "./pairing.ts";

const change = (action, name, values) => ({
  action,
  address: `t.${name}`,
  target: { scope: "object", module: "", mode: "managed", type: "t", name },
  values: { before: values, after: values },
});

const paired = (count, before, after) =>
  pairPlans(
    new Map([
      [
        "s",
        Array.from({ length: count }, (_, n) => [
          change("destroy", `a${n}`, before(n)),
          change("create", `b${n}`, after(n)),
        ]).flat(),
      ],
    ]),
  );

test("the nearest creation is offered first, however many there are", () => {
  const pairings = paired(
    100,
    (n) => ({ name: n, size: 1 }),
    (n) => ({ name: n, size: 2 }),
  );
  expect(pairings.map(({ suggested, candidates }) => [suggested, candidates[0].address])).toEqual(
    pairings.map((_, n) => [undefined, `t.b${n}`]),
  );
});

test("resources whose map keys all differ are each paired", () => {
  const values = (n) => ({ size: 1, tags: { [`key${n}`]: "x" } });
  const pairings = paired(3000, values, values);
  expect(pairings.map(({ suggested }) => suggested.address)).toEqual(pairings.map((_, n) => `t.b${n}`));
});
