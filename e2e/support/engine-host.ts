// Preloaded into plain Node, this stands in for Electron's utility process, so that the built engine runs unchanged.
import { EventEmitter } from "node:events";
import type { FatalStep } from "./engine-process.ts";
import { killAtStep } from "./kill-at-step.ts";

const port = Object.assign(new EventEmitter(), {
  postMessage: (data: object) => process.send?.(data),
  start() {
    process.on("message", (data: { killAt?: FatalStep }) =>
      data.killAt === undefined ? port.emit("message", { data }) : killAtStep(data.killAt),
    );
  },
});

process.on("disconnect", () => process.exit());
Object.assign(process, {
  parentPort: { on: (_: string, connect: (event: object) => void) => connect({ ports: [port] }) },
});
