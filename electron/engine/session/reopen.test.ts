import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCli, statecraft } from "../../../e2e/support/clis.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { startHttpBackend } from "../../../e2e/support/http-backend.ts";
import { settle } from "../../../e2e/support/interruptions.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { at, idsOf, stateText } from "../../../e2e/support/states.ts";
import { applyPlan } from "../apply/apply.ts";
import { planProposal } from "../apply/proposal.ts";
import { updateSettings } from "../data/settings.ts";
import { openVault } from "../data/vault.ts";
import { locateState } from "../locate.ts";

const [A, B] = [{ "t.a": "a" }, { "t.b": "b" }];

/** `move` takes t.a from a backend to a file, as a build that knew the backend by its former ID did. */
async function formerBuild() {
  const backend = await startHttpBackend();
  onTestFinished(() => backend.close().then(() => void vi.unstubAllEnvs()));
  const [setting, address] = /\baddress = "(.*)"/.exec(backend.block);
  vi.stubEnv("TF_HTTP_ADDRESS", address);
  const project = scratch({ "r/main.tf": backend.block.replace(setting, ""), "local.tfstate": stateText({}) });
  const [root, home] = [join(project, "r"), scratch()];
  await runCli("terraform", root, "init");
  backend.state = stateText({ ...A, ...B });
  await updateSettings(home, () => ({ trusted: [project], roots: { [root]: { cli: "terraform" } } }));

  const vault = openVault(home);
  const [remote, local] = await Promise.all(
    [root, join(project, "local.tfstate")].map((path) => locateState(vault, path, {})),
  );
  const { id, formerId } = remote.store;
  expect(formerId).toMatch(/^backend:/);
  const states = [
    { ...remote, project, label: "r / default", store: { ...remote.store, id: formerId } },
    { ...local, project, label: "local.tfstate" },
  ];
  const { scope: _, ...to } = at("t.a");
  const changes = [{ kind: "move", state: formerId, toState: local.store.id, target: at("t.a"), to }];
  const proposal = { title: "Move t.a", action: "Apply", states, changes };
  return {
    backend,
    home,
    state: id,
    move: async () => applyPlan(vault, proposal, await planProposal(proposal, [])),
    ids: () => [idsOf(backend.state), idsOf(read(project, "local.tfstate"))],
    project,
  };
}

test("a journal that names a state by its former ID blocks it, heeds its read-only mark, and is finished", async () => {
  const { backend, home, state, move, ids, project } = await formerBuild();
  backend.pushes = "refuse";
  await expect(move()).rejects.toMatchObject({ failure: { code: "interrupted" } });
  backend.pushes = "accept";

  writeFiles(project, { newer: stateText(B) });
  const pushed = await statecraft(home, project, "push", "r", "newer", "--force");
  expect(pushed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("was interrupted") });

  const { api, view } = await startEngine([], home);
  await api.load({ state });
  await expect(api.stageForget({ state, targets: [at("t.b")] })).rejects.toThrow("was interrupted");
  await api.startRun({ state, operation: "plan" });
  await expect
    .poll(() => api.run({ state }), { timeout: 60_000 })
    .toMatchObject({ status: "failed", failure: { message: expect.stringContaining("was interrupted") } });

  await api.setReadOnly({ state, readOnly: true });
  await expect(settle(api, "finish")).rejects.toThrow("read-only");
  await api.setReadOnly({ state, readOnly: false });
  await settle(api, "finish");
  expect(ids()).toEqual([B, A]);
  expect([(await view("r / default")).summary.instances, (await api.overview()).interrupted]).toEqual([1, undefined]);
});

test("an Apply that names a state by its former ID is reverted", async () => {
  const { home, state, move, ids, project } = await formerBuild();
  await move();
  expect(ids()).toEqual([B, A]);
  const engine = await startEngine([project], home);
  const { apply } = (await engine.api.timeline({ state })).entries.find((entry) => entry.apply);
  expect(await engine.api.revert({ apply })).toEqual({ leftAlone: [] });
  await engine.apply();
  expect(ids()).toEqual([{ ...A, ...B }, {}]);
});
