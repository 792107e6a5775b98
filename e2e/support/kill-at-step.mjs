// Has this process killed just before any one of its changes to the disk, or halfway through a write.
import files from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";

const sample = await files.open(process.execPath);
const handles = Object.getPrototypeOf(sample);
await sample.close();

/** @param {import("./engine-process.ts").FatalStep} fatal */
export function killAtStep({ step, afterPath }) {
  let steps = 0;
  let isCounting = afterPath === undefined;
  const isFatal = () => isCounting && steps++ === step;
  const die = () => process.kill(process.pid, "SIGKILL");
  /** @type {(owner: any, name: string) => void} */
  const countCalls = (owner, name) => {
    const real = owner[name];
    owner[name] = function (/** @type {unknown[]} */ ...args) {
      if (isFatal()) die();
      isCounting ||= String(args[0]).includes(afterPath ?? "");
      return real.apply(this, args);
    };
  };
  for (const name of ["writeFile", "rename", "link", "rm"]) countCalls(files, name);
  countCalls(handles, "truncate");
  syncBuiltinESMExports();

  const { writev } = handles;
  /** @type {(chunks: Uint8Array[], position: number) => Promise<unknown>} */
  handles.writev = async function (chunks, position) {
    if (isFatal()) {
      const bytes = Buffer.concat(chunks);
      await writev.call(this, [bytes.subarray(0, bytes.length >> 1)], position);
      die();
    }
    return writev.call(this, chunks, position);
  };
}
