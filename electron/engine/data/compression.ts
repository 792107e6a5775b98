// Brotli at its quickest, on the thread pool.
import { finished } from "node:stream/promises";
import { promisify } from "node:util";
import { brotliDecompress, constants, createBrotliCompress } from "node:zlib";
import { type Chunks, lengthOf } from "../chunks.ts";

const BATCH = 2 << 20;

/** A large buffer lets the thread pool work on without coming back to this thread. */
const bufferSize = (length: number): number => Math.min(Math.max(length, 1 << 14), 16 << 20);

/** Each chunk costs a trip to the pool, and a much edited state has thousands. A batch lasts until the next is asked for. */
function* batched(chunks: Chunks, batch: Uint8Array): Generator<Uint8Array> {
  let length = 0;
  for (const chunk of chunks) {
    if (length + chunk.length > batch.length) {
      yield batch.subarray(0, length);
      length = 0;
    }
    if (chunk.length > batch.length) yield chunk;
    else {
      batch.set(chunk, length);
      length += chunk.length;
    }
  }
  yield batch.subarray(0, length);
}

export async function compress(chunks: Chunks, take: (block: Buffer) => void): Promise<void> {
  const length = lengthOf(chunks);
  const compressor = createBrotliCompress({
    chunkSize: bufferSize(length >> 3),
    params: { [constants.BROTLI_PARAM_QUALITY]: 0 },
  }).on("data", take);
  async function feed(): Promise<void> {
    for (const batch of batched(chunks, Buffer.allocUnsafe(Math.min(length, BATCH))))
      await new Promise((resolve) => compressor.write(batch, resolve));
    compressor.end();
  }
  await Promise.all([finished(compressor), feed()]);
}

export const decompress = (compressed: Uint8Array): Promise<Buffer> =>
  promisify(brotliDecompress)(compressed, { chunkSize: bufferSize(compressed.length * 4) });
