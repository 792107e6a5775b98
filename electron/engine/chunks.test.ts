import { randomBytes } from "node:crypto";
import { open, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { scratch } from "../../e2e/support/scratch.ts";
import { inBatches } from "./chunks.ts";
import { writeAll } from "./files.ts";

test("batches hold the same bytes in order, and all but the last are full", () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array({ maxLength: 30 })), fc.integer({ min: 1, max: 40 }), (chunks, size) => {
      const whole = Buffer.concat(chunks);
      const batches = [...inBatches(chunks, size)];
      expect(batches).toHaveLength(Math.ceil(whole.length / size));
      batches.forEach((batch, at) => {
        const expected = whole.subarray(at * size, (at + 1) * size);
        expect([Buffer.concat(batch.chunks), batch.offset, batch.length]).toEqual([
          expected,
          at * size,
          expected.length,
        ]);
      });
    }),
  );
});

const LARGE = [randomBytes(13 << 20), randomBytes(5), randomBytes(14 << 20)];

test("a large write arrives whole, however short the system's writes are", async () => {
  const path = join(scratch(), "file");
  await using handle = await open(path, "w");
  const writev = handle.writev.bind(handle);
  vi.spyOn(handle, "writev").mockImplementation(([first], at) => writev([first.subarray(0, 5_000_001)], at));
  const end = await writeAll(handle, LARGE, 1);
  const written = await readFile(path);
  expect(end).toBe(written.length);
  expect(written.equals(Buffer.concat([Buffer.of(0), ...LARGE]))).toBe(true);
});

// Linux reports a failed flush once, so the final one would succeed.
test("a flush that fails in the middle of a large write fails the write", async () => {
  await using handle = await open(join(scratch(), "file"), "w");
  vi.spyOn(handle, "datasync").mockRejectedValueOnce(new Error("EIO"));
  await expect(writeAll(handle, LARGE)).rejects.toThrow("EIO");
});
