// Has this process killed just before any one of its changes to the disk, or halfway through a write.
import files from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import type { FatalStep } from "./engine-process.ts";

const sample = await files.open(process.execPath);
const handles = Object.getPrototypeOf(sample);
await sample.close();

export function killAtStep({ step, afterPath }: FatalStep): void {
  let steps = 0;
  let isCounting = afterPath === undefined;
  const isFatal = () => isCounting && steps++ === step;
  const die = () => process.kill(process.pid, "SIGKILL");
  const countCalls = (owner: object, name: string): void => {
    const real = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
      if (isFatal()) die();
      isCounting ||= String(args[0]).includes(afterPath ?? "");
      return real.apply(this, args);
    });
  };
  for (const name of ["writeFile", "rename", "link", "rm"]) countCalls(files, name);
  countCalls(handles, "truncate");
  syncBuiltinESMExports();

  const { writev } = handles;
  handles.writev = async function (chunks: Uint8Array[], position: number): Promise<unknown> {
    if (isFatal()) {
      const bytes = Buffer.concat(chunks);
      await writev.call(this, [bytes.subarray(0, bytes.length >> 1)], position);
      die();
    }
    return writev.call(this, chunks, position);
  };
}
