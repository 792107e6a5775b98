// Runs in the utility process, so that parsing a large state never stalls the window.
import { type BirpcReturn, createBirpc } from "birpc";
import type { EngineEnd, WindowEnd } from "../../shared/api.ts";
import { homeFolder } from "../engine/data/home.ts";
import { serve } from "../engine/serve.ts";
import { adoptLoginEnvironment } from "../engine/terraform/login-shell.ts";

let window: BirpcReturn<WindowEnd, EngineEnd> | undefined;

const engine = serve(homeFolder(), adoptLoginEnvironment(), {
  overviewChanged: (overview) => void window?.overviewChanged(overview),
  progressed: (progress) => void window?.progressed(progress),
});

process.parentPort.on("message", ({ ports: [port] }) => {
  // A message without a port means that the app is quitting.
  if (!port) return void engine.idle().then(() => process.exit(0));
  window?.$close();
  window = createBirpc<WindowEnd, EngineEnd>(
    { call: engine.call },
    {
      post: (data) => port.postMessage(data),
      on: (receive) => port.on("message", ({ data }) => receive(data)),
      eventNames: ["overviewChanged", "progressed"],
    },
  );
  port.start();
});
