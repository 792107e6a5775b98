import { installClis } from "./set-up/clis.ts";
import { installDisplay } from "./set-up/display.ts";
import { installElectron } from "./set-up/electron.ts";

try {
  await installElectron();
  if (process.argv[2] === "tests") {
    await installClis();
    await installDisplay();
  }
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
