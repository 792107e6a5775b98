import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../e2e/support/scratch.ts";
import { stateText } from "../../../e2e/support/states.ts";
import { openFile } from "./open-file.ts";

const MB = 1 << 20;
const TEXT = stateText({ "t.large": { attributes: { text: "x".repeat(7 * MB) } } });

// A large file is compared in pieces, by two readers in turn.
test.for([1000, 2 * MB - 1, 2 * MB, 5 * MB, 7 * MB])("one altered byte at %i stops the write", async (offset) => {
  const path = join(scratch({ a: TEXT }), "a");
  const { store, reading } = await openFile(path);
  const transaction = await store.begin(reading);
  const theirs = `${TEXT.slice(0, offset)}y${TEXT.slice(offset + 1)}`;
  writeFileSync(path, theirs);
  await expect(transaction.write(reading.document).finally(transaction.end)).rejects.toThrow("despite its lock");
  await expect(store.begin(reading)).rejects.toThrow("has changed since it was reviewed");
  expect(readFileSync(path, "utf8") === theirs).toBe(true);
});
