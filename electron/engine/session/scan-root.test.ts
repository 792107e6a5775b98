import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { scratch } from "../../../e2e/support/scratch.ts";

const listing = (action) => `[ "$1" = version ] && exec terraform version\n${action}\n`;

test("workspaces are listed with a root's new command while the old one still hangs", async ({ onTestFinished }) => {
  const folder = scratch({
    "r/main.tf": 'terraform {\n  backend "gcs" {}\n}\n',
    "r/hanging": listing("touch ../asked\nexec sleep 600"),
    "r/working": listing(String.raw`printf '* default\n  blue\n'`),
  });
  const { api } = await startEngine([folder]);
  onTestFinished(() => api.cancelLoading({}));
  const use = (script) => api.configureRoot({ root: join(folder, "r"), settings: { command: `sh ${script}` } });
  const names = async () => Object.values((await api.overview()).states).map(({ name }) => name);

  await use("hanging");
  await api.trust({ path: folder });
  await expect.poll(() => existsSync(join(folder, "asked")), { timeout: 60_000 }).toBe(true);
  await use("working");
  await expect.poll(names, { timeout: 60_000 }).toEqual(["default", "blue"]);
});
