import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { inNamespace } from "../../electron/engine/services/kubernetes/cluster.ts";
import { configMapStore } from "../../electron/engine/stores/config-map.ts";
import { statecraft } from "../support/clis.ts";
import { startEngine } from "../support/engine.ts";
import { read, scratch } from "../support/scratch.ts";
import { at, idsOf, stateText } from "../support/states.ts";
import { FINALIZER, freshNamespace } from "./support/cluster.ts";
import { eventually } from "./support/rooted.ts";

const NAME = "shoot.infra.tf-state";
const STATE = stateText({ "t.a": "a", "t.b": "b" });
const ownerOf = (name) => ({
  apiVersion: "extensions.gardener.cloud/v1alpha1",
  kind: "Infrastructure",
  name,
  uid: `uid-${name}`,
});

afterEach(() => vi.unstubAllEnvs());

async function opened(arrange = (lab) => lab.addState(NAME, STATE)) {
  const lab = await freshNamespace();
  await arrange(lab);
  const folder = scratch({ "local.tfstate": stateText({ "t.mine": "mine" }, { lineage: "local" }) });
  // No CLI is needed.
  vi.stubEnv("PATH", "");
  const engine = await startEngine([lab.project, folder]);
  const stored = async (name = NAME) => idsOf((await lab.get(name)).data["terraform.tfstate"]);
  return { ...lab, engine, api: engine.api, folder, stored };
}

test("contexts and namespaces are offered, and only states are listed", async () => {
  const { engine, api, namespace } = await opened(async (lab) => {
    await lab.addState(NAME, STATE);
    await lab.create("configmaps", "shoot.infra.tf-config");
  });
  expect(await api.kubeContexts()).toMatchObject({
    current: "lab",
    contexts: [{ name: "lab" }, { name: "team/viewer" }],
  });
  expect(await api.kubeNamespaces({ context: "lab" })).toContain(namespace);
  expect((await api.overview()).projects[0].files).toEqual([await engine.id(NAME)]);
  await expect(api.open({ paths: [`kubernetes:team/viewer/${namespace}`] })).rejects.toMatchObject({
    code: "credentials",
  });
  await expect(api.open({ paths: ["kubernetes:nowhere/default"] })).rejects.toThrow("no context named nowhere");
});

test("a move keeps finalizers, owners, labels and other keys, and is in the history", async () => {
  const metadata = { finalizers: [FINALIZER], ownerReferences: [ownerOf("first")], labels: { team: "web" } };
  const { engine, api, folder, get, stored } = await opened((lab) =>
    lab.create("configmaps", NAME, { metadata, data: { "terraform.tfstate": STATE, note: "kept" } }),
  );
  const [state, local] = [await engine.id(NAME), await engine.id("local.tfstate")];
  await api.stageMove({ state, toState: local, targets: [at("t.a")] });
  await api.stageMove({ state: local, toState: state, targets: [at("t.mine")] });
  await engine.apply();
  expect([await stored(), idsOf(read(folder, "local.tfstate"))]).toEqual([
    { "t.b": "b", "t.mine": "mine" },
    { "t.a": "a" },
  ]);
  expect(await get(NAME)).toMatchObject({ metadata, data: { note: "kept" } });
  await api.revert({ apply: (await api.timeline({ state })).entries[0].apply });
  await engine.apply();
  expect(await stored()).toEqual(idsOf(STATE));
});

test("of two writes from one reading, exactly one lands", async () => {
  const { namespace, stored } = await opened();
  const store = await configMapStore({ context: "lab", namespace }, NAME);
  for (let round = 0; round < 10; round++) {
    const reading = await store.read();
    const writes = ["left", "right"].map(async (side) => {
      const document = { ...reading.document, lineage: `${side}-${round}` };
      await (await store.begin(reading)).write(document);
      return document.lineage;
    });
    const results = await Promise.allSettled(writes);
    expect(results.map(({ value, reason }) => value ?? reason.failure.code).sort()).toEqual([
      "changed",
      (await store.read()).document.lineage,
    ]);
  }
  expect(await stored()).toEqual(idsOf(STATE));
});

test("nothing is written while its terraformer pod runs, or above 1 MiB", async () => {
  const { engine, api, create, cluster, namespace, patch, stored } = await opened();
  const state = await engine.id(NAME);
  const pod = (name, owner) =>
    create("pods", name, {
      metadata: { labels: { "terraformer.gardener.cloud/name": owner, "terraformer.gardener.cloud/purpose": "infra" } },
      spec: { containers: [{ name: "terraform", image: "terraformer" }] },
    });
  await pod("neighbour", "another");
  await api.stageForget({ state, targets: [at("t.a")] });
  const { id, faults } = await api.review({ kind: "staged" });
  expect(faults).toEqual([]);
  await pod("apply", "shoot");
  await expect(api.apply({ review: id })).rejects.toThrow("pod apply is running");
  expect((await api.review({ kind: "staged" })).faults).toEqual([expect.stringContaining("pod apply")]);
  await cluster.patch(`${inNamespace(namespace, "pods", "apply")}/status`, {
    metadata: {},
    status: { phase: "Succeeded" },
  });
  await engine.apply();
  expect(await stored()).toEqual({ "t.b": "b" });

  await patch(NAME, { data: { other: "x".repeat(700_000) } });
  const path = join(scratch({ big: stateText({ "t.b": "b".repeat(400_000) }) }), "big");
  const review = await api.review({
    kind: "upload",
    project: (await api.overview()).projects[0].path,
    name: NAME,
    path,
  });
  expect(review.faults).toEqual([expect.stringContaining("1 MiB")]);
});

test.each([
  ["nothing", undefined],
  ["configmaps", "shoot.infra.tf-state"],
  ["configmaps", "shoot.infra.tf-config"],
  ["secrets", "shoot.infra.tf-vars"],
])("a state without content is empty unless the finalizer is on %s %s", async (kind, name) => {
  const { engine } = await opened(async (lab) => {
    if (name) await lab.create(kind, name, { metadata: { finalizers: [FINALIZER] } });
    await lab.addState(NAME, "");
  });
  await engine.id(NAME);
  expect(await engine.view(NAME)).toMatchObject({
    summary: { exists: false },
    caution: name && expect.stringContaining(`${name} still has`),
  });
});

test("nor is it empty when one of its objects cannot be read", async () => {
  const { cluster, namespace, addState } = await freshNamespace();
  await addState(NAME, "");
  const rbac = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}`;
  await cluster.create(`${rbac}/roles`, {
    metadata: { name: "r" },
    rules: [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get", "list"] }],
  });
  await cluster.create(`${rbac}/rolebindings`, {
    metadata: { name: "r" },
    roleRef: { kind: "Role", name: "r" },
    subjects: [{ kind: "User", name: "viewer" }],
  });
  const engine = await eventually(() => startEngine([`kubernetes:team/viewer/${namespace}`]));
  await engine.id(NAME);
  expect((await engine.view(NAME)).caution).toContain("shoot.infra.tf-vars cannot be read");
});

test("one is created empty but never over another, and created or updated from a file with its owners merged", async () => {
  const { engine, api, project, folder, get, stored } = await opened((lab) =>
    lab.addState(NAME, STATE, { ownerReferences: [ownerOf("first")] }),
  );
  await expect(api.createConfigMap({ project, name: NAME })).rejects.toMatchObject({ code: "occupied" });
  await api.createConfigMap({ project, name: "blank.infra.tf-state", owner: ownerOf("new") });
  expect(await get("blank.infra.tf-state")).toMatchObject({
    data: { "terraform.tfstate": "" },
    metadata: { ownerReferences: [ownerOf("new")] },
  });

  const upload = { kind: "upload", project, path: join(folder, "local.tfstate"), owner: ownerOf("second") };
  await engine.apply({ ...upload, name: "copy.infra.tf-state" });
  await expect(engine.apply({ ...upload, name: NAME })).rejects.toThrow(`Type ${NAME}`);
  await engine.apply({ ...upload, name: NAME }, NAME);
  await engine.apply({ ...upload, name: NAME });
  expect([await stored(), await stored("copy.infra.tf-state")]).toEqual([{ "t.mine": "mine" }, { "t.mine": "mine" }]);
  expect((await get(NAME)).metadata.ownerReferences).toEqual([ownerOf("first"), ownerOf("second")]);
});

test.each([
  [2, { modules: [{ path: ["root"], outputs: { vpc: { type: "string", value: "vpc-1" } }, resources: {} }] }],
  [3, { modules: [{ path: ["root"], outputs: { vpc: { type: "string", value: "vpc-1" } }, resources: {} }] }],
  [4, { outputs: { vpc: { type: "string", value: "vpc-1" } }, resources: [] }],
])("outputs of format %i are printed", async (version, rest) => {
  const { project, addState } = await freshNamespace();
  await addState(NAME, JSON.stringify({ version, serial: 1, lineage: "l", ...rest }));
  const { stdout, stderr } = await statecraft(scratch(), scratch(), "output", `${project}/${NAME}`, "vpc");
  expect([JSON.parse(stdout), stderr]).toEqual([{ vpc: "vpc-1" }, ""]);
});

test("the command line checks one, and does not take a mistyped name for an empty state", async () => {
  const { project, addState } = await freshNamespace();
  await addState(NAME, STATE);
  const run = (...args) => statecraft(scratch(), scratch(), ...args);
  expect(await run("check", `${project}/${NAME}`)).toMatchObject({ exitCode: 0, stdout: "No problems." });
  expect(await run("list", `${project}/typo.infra.tf-state`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("no ConfigMap named"),
  });
});
