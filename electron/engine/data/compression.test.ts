import { randomBytes } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compress, decompress } from "./compression.ts";

test("chunks of any size come back as one, although their batches share a buffer", async () => {
  const noise = randomBytes(3 << 20);
  const length = fc.constantFrom(0, 1, 900_000, 1_500_000, 2 << 20, (2 << 20) + 1);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(1000), length), { maxLength: 6 }), async (ranges) => {
      const chunks = ranges.map(([start, length]) => noise.subarray(start, start + length));
      const blocks = [];
      await compress(chunks, (block) => blocks.push(block));
      expect((await decompress(Buffer.concat(blocks))).equals(Buffer.concat(chunks))).toBe(true);
    }),
    { numRuns: 30 },
  );
});
