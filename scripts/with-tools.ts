// Runs a command with the test CLIs on the PATH, kept off the network, and on a display of its own.
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { toolsetFolder } from "./set-up/clis.ts";
import { usesXvfb } from "./set-up/display.ts";

const display = usesXvfb ? ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24"] : [];
const [program = "", ...args] = [...display, ...process.argv.slice(2)];

const { exitCode } = await execa(program, args, {
  stdio: "inherit",
  preferLocal: true,
  reject: false,
  env: {
    PATH: join(toolsetFolder("current"), "bin") + delimiter + process.env.PATH,
    TF_CLI_CONFIG_FILE: join(import.meta.dirname, "../e2e/support/offline.tfrc"),
    CHECKPOINT_DISABLE: "1",
    AWS_EC2_METADATA_DISABLED: "true",
  },
});
process.exit(exitCode ?? 1);
