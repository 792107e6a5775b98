// Preloaded into plain Node, this stands in for Electron's utility process, so that the built engine runs unchanged.
import { EventEmitter } from "node:events";
import { killAtStep } from "./kill-at-step.mjs";

const port = Object.assign(new EventEmitter(), {
  postMessage: (/** @type {object} */ data) => process.send?.(data),
  start() {
    process.on("message", (/** @type {{ killAt?: import("./engine-process.ts").FatalStep }} */ data) =>
      data.killAt === undefined ? port.emit("message", { data }) : killAtStep(data.killAt),
    );
  },
});

process.on("disconnect", () => process.exit());
Object.assign(process, {
  parentPort: { on: (/** @type {string} */ _, /** @type {Function} */ connect) => connect({ ports: [port] }) },
});
