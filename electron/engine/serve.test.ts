import { expect, test, vi } from "vitest";
import { startEngine } from "../../e2e/support/engine.ts";
import { scratch } from "../../e2e/support/scratch.ts";
import { stateText } from "../../e2e/support/states.ts";

const STATES = 300;

test("reading hundreds of states does not flood the window, which still learns of them all", async () => {
  const files = Array.from({ length: STATES }, (_, n) => [`${n}.tfstate`, stateText({ "t.a": `id-${n}` })]);
  const start = performance.now();
  const { sent } = await startEngine([scratch(Object.fromEntries(files))]);
  const overviews = () => sent.filter(({ projects }) => projects?.[0]?.files.length === STATES);
  const countRead = () => Object.values(overviews().at(-1).states).filter(({ summary }) => summary).length;
  await vi.waitFor(() => expect(countRead()).toBe(STATES), 20_000);
  // A slower machine is allowed more. The few extra are those that a request flushes.
  expect(overviews().length).toBeLessThan(4 + (performance.now() - start) / STATES);
});
