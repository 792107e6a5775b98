import { join } from "node:path";
import { app, dialog, MessageChannelMain, type MessagePortMain, type UtilityProcess, utilityProcess } from "electron";

export interface EngineProcess {
  newPort(): MessagePortMain;
}

/** More stops than this within a minute mean that restarting does not help. */
const MOST_RESTARTS = 3;

/** Restarts the engine if it dies, and holds up quitting until it has finished any write. */
export function superviseEngine(onRestart: () => void): EngineProcess {
  let engine: UtilityProcess | undefined;
  let isQuitting = false;
  let stops: number[] = [];

  const start = (): void => {
    engine = utilityProcess.fork(join(import.meta.dirname, "engine.cjs"), [], {
      serviceName: "Statecraft engine",
      // Left alone, V8 would keep as much memory free, and as much garbage, as a large state takes.
      execArgv: ["--js-flags=--max-semi-space-size=4 --heap-growing-percent=25"],
    });
    engine.once("exit", () => {
      engine = undefined;
      stops = [...stops.filter((time) => Date.now() - time < 60_000), Date.now()];
      if (!isQuitting && stops.length <= MOST_RESTARTS) {
        start();
        return onRestart();
      }
      if (!isQuitting)
        dialog.showErrorBox(
          "Statecraft has to close",
          "Its engine keeps stopping. Your staged changes and backups are kept.",
        );
      app.quit();
    });
  };
  start();

  app.on("before-quit", (event) => {
    if (!engine) return;
    event.preventDefault();
    isQuitting = true;
    engine.postMessage("quit");
  });

  return {
    newPort() {
      const { port1, port2 } = new MessageChannelMain();
      engine?.postMessage("connect", [port1]);
      return port2;
    },
  };
}
