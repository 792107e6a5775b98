// Installs what `npm run test:package` needs.
import { installClis } from "./set-up/clis.ts";
import { isInstalled } from "./set-up/conda.ts";
import { installDisplay } from "./set-up/display.ts";
import { installElectron } from "./set-up/electron.ts";
import { installActionlint, installDesktopLibraries } from "./set-up/packaging.ts";

try {
  await installElectron();
  if (!isInstalled("terraform")) await installClis();
  if (process.platform === "linux") {
    await installDisplay();
    await installDesktopLibraries();
    await installActionlint();
  }
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
