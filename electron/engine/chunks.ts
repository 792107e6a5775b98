// A document is written as a list of chunks, from one huge one to many thousands of small ones.
export type Chunks = readonly Uint8Array[];

export const lengthOf = (chunks: Chunks): number => chunks.reduce((total, { length }) => total + length, 0);

export interface Batch {
  chunks: Uint8Array[];
  /** How many bytes came before it. */
  offset: number;
  length: number;
}

/** The same bytes, `size` at a time, with nothing copied. */
export function* inBatches(chunks: Chunks, size: number): Generator<Batch> {
  let batch: Batch = { chunks: [], offset: 0, length: 0 };
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      const step = Math.min(chunk.length - at, size - batch.length);
      batch.chunks.push(step === chunk.length ? chunk : chunk.subarray(at, at + step));
      batch.length += step;
      at += step;
      if (batch.length < size) continue;
      yield batch;
      batch = { chunks: [], offset: batch.offset + size, length: 0 };
    }
  }
  if (batch.length > 0) yield batch;
}
