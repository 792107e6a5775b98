// Starts the servers, runs the backend tests, and stops the servers. Given a command, it runs that instead of the tests.
import { delimiter } from "node:path";
import { execa } from "execa";
import { environmentFor } from "../e2e/backends/support/servers.ts";
import { startServers } from "../e2e/backends/support/start-servers.ts";
import { serverPrograms } from "./set-up/servers.ts";

const TESTS = [
  ["vitest", "run"],
  ["playwright", "test"],
];

const { servers, stop } = await startServers();
// Last on the PATH, since Terragrunt's package brings a terraform of its own.
const env = { ...environmentFor(servers), PATH: process.env.PATH + delimiter + serverPrograms };
// Ctrl+C ends the tests, after which the servers are stopped as usual.
process.on("SIGINT", () => {});
try {
  for (const [program = "", ...args] of process.argv.length > 2 ? [process.argv.slice(2)] : TESTS) {
    if ((await execa(program, args, { env, stdio: "inherit", reject: false })).failed) process.exitCode = 1;
  }
} finally {
  await stop();
}
