// Times whole processes: the real CLIs, and our own command line.
import { execa } from "execa";
import { CLIS, statecraftWith } from "../../e2e/support/clis.ts";
import { scratch } from "../../e2e/support/scratch.ts";
import { peakMemory, timed, typically } from "./time.ts";

/** Makes a fresh folder for each run, outside the time. */
export type Folder = () => string;

/** The better of terraform and tofu, on each count. */
export async function bestCli(folder: Folder, ...args: string[]): Promise<{ time: number; memory: number }> {
  const times: number[] = [];
  const peaks: number[] = [];
  for (const cli of CLIS) {
    let peak = 0;
    const once = (): Promise<number> => {
      const cwd = folder();
      return timed(() => {
        const running = execa(cli, ["state", ...args], { cwd, stdout: "ignore" });
        const watching = setInterval(() => {
          peak = Math.max(peak, peakMemory(running.pid));
        }, 20);
        return running.finally(() => clearInterval(watching));
      });
    };
    times.push(await typically(once));
    peaks.push(peak);
  }
  return { time: Math.min(...times), memory: Math.min(...peaks) };
}

export const timeCommand = (folder: Folder, ...args: string[]): Promise<number> =>
  typically(() => {
    const [cwd, home] = [folder(), scratch()];
    return timed(async () => {
      const { failed, message } = await statecraftWith("ignore")(home, cwd, ...args);
      if (failed) throw new Error(message);
    });
  });
