// A removal that lands after its copy has been rolled back would leave the object in no state.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { statecraft } from "../../../e2e/support/clis.ts";
import { afterRestart, settle } from "../../../e2e/support/interruptions.ts";
import { remoteRoots } from "../../../e2e/support/remote-roots.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";
import { updateSettings } from "../data/settings.ts";

const MOVED = { "t.a": "a" };
const DESTINATION = { "to/main.tf": "", "to/terraform.tfstate": stateText({}) };

/** Returns the data folder. */
async function expectNoRollback(folder, source) {
  const body = { from_dir: source, to_dir: "to", from_skip_plan: true, to_skip_plan: true, actions: ["mv t.a t.a"] };
  writeFiles(folder, { "m.json": JSON.stringify({ migration: { multi_state: { test: body } } }) });
  const home = scratch();
  const { exitCode, stderr } = await statecraft(home, folder, "migrate", "m.json", "--cli", "terraform");
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/but may yet.*finish the Apply or roll it back/s)]);
  expect(idsOf(read(folder, "to/terraform.tfstate"))).toEqual(MOVED);
  return home;
}

test("a migration is not rolled back while its push may yet land, and the window then settles it", async () => {
  const { folder, backends } = await remoteRoots({ from: stateText(MOVED) }, DESTINATION);
  const [backend] = backends;
  let pushed = "";
  backend.interfere = (method, _, body) => {
    if (method !== "POST") return undefined;
    pushed = body;
    return 504;
  };
  const home = await expectNoRollback(folder, "from");

  Object.assign(backend, { state: pushed, interfere: undefined });
  await updateSettings(home, () => ({ trusted: [folder], preferences: { defaultCli: "terraform" } }));
  await afterRestart(home, ({ api }) => settle(api, "roll-back"));
  expect([idsOf(backend.state), idsOf(read(folder, "to/terraform.tfstate"))]).toEqual([MOVED, {}]);
});

test("nor is it while a cluster may yet store its patch", async () => {
  const configMap = { metadata: { name: "a.infra.tf-state" }, data: { "terraform.tfstate": stateText(MOVED) } };
  const cluster = createServer(({ method, url }, response) =>
    response.writeHead(method === "PATCH" ? 504 : 200).end(JSON.stringify(url.includes("/pods") ? {} : configMap)),
  );
  await once(cluster.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    cluster.close();
    vi.unstubAllEnvs();
  });
  const server = `http://127.0.0.1:${cluster.address().port}`;
  const kubeconfig = {
    clusters: [{ name: "lab", cluster: { server, "insecure-skip-tls-verify": true } }],
    users: [{ name: "lab", user: {} }],
    contexts: [{ name: "lab", context: { cluster: "lab", user: "lab" } }],
  };
  const folder = scratch({ ...DESTINATION, kubeconfig: JSON.stringify(kubeconfig) });
  vi.stubEnv("KUBECONFIG", join(folder, "kubeconfig"));
  await expectNoRollback(folder, "kubernetes:lab/default/a.infra.tf-state");
});
