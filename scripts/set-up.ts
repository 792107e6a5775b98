import { installClis } from "./set-up/clis.ts";
import { installDisplay } from "./set-up/display.ts";
import { installElectron } from "./set-up/electron.ts";
import { installServers } from "./set-up/servers.ts";

try {
  await installElectron();
  if (process.argv[2] === "backends") await installServers();
  if (process.argv[2] !== "app") {
    await installClis();
    await installDisplay();
  }
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
