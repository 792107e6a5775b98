// What is particular to each service.
import { randomBytes } from "node:crypto";
import { chmodSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { GetObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { afterEach, expect, test, vi } from "vitest";
import { dataResources, holdLock, init, runCli } from "../support/clis.ts";
import { startTrusted } from "../support/engine.ts";
import { startHttpBackend } from "../support/http-backend.ts";
import { read, scratch, writeFiles } from "../support/scratch.ts";
import { at, idsOf, PROVIDER, stateText } from "../support/states.ts";
import { backendBlock, freshName, PLACES, pgAddress, s3Settings } from "./support/places.ts";
import { appliedRoot, eventually } from "./support/rooted.ts";
import { BUCKET, minioClient, runningServers, S3_LOGIN } from "./support/servers.ts";

afterEach(() => vi.unstubAllEnvs());

const minio = minioClient(runningServers().s3);

async function bucketRoot(versions, { settings = {}, files = {}, rootSettings = {} } = {}) {
  const Key = `${freshName()}.tfstate`;
  const put = (Body) => minio.send(new PutObjectCommand({ Bucket: BUCKET, Key, Body }));
  const stored = async () => (await minio.send(new GetObjectCommand({ Bucket: BUCKET, Key }))).Body.transformToString();
  const folder = scratch({ "app/main.tf": backendBlock("s3", { ...s3Settings(Key), ...settings }), ...files });
  await init("terraform", join(folder, "app"));
  for (const version of versions) await put(version);
  const engine = await startTrusted(folder, "terraform", rootSettings);
  return { folder, engine, api: engine.api, stored, state: await engine.id("app / default") };
}

const atSerial = (serial) => stateText({ "t.a": "a", [`t.n${serial}`]: `n${serial}` }, { serial });

test("a bucket's versions are paged into the history, once each, and can be restored", async () => {
  const { engine, api, state, stored } = await bucketRoot(Array.from({ length: 35 }, (_, at) => atSerial(at + 1)));
  await api.stageForget({ state, targets: [at("t.a")] });
  await engine.apply();
  const first = await api.timeline({ state });
  expect([first.entries.length, first.hasOlder, first.entries[0].title]).toEqual([30, true, "Forget t.a"]);

  const { entries, hasOlder } = await api.timeline({ state, pages: 2 });
  const serials = [];
  for (const { version } of entries) serials.push((await api.versionSummary({ version })).serial);
  expect([hasOlder, serials.slice(1)]).toEqual([false, Array.from({ length: 35 }, (_, at) => 35 - at)]);

  await api.restore({ state, version: entries.at(-1).version, addresses: ["t.n1"] });
  await engine.apply();
  expect(Object.keys(idsOf(await stored()))).toEqual(["t.n1", "t.n35"]);
});

test("a version that only the bucket has serves as the ancestor of a merge", async () => {
  const versions = [1, 2, 3, 4].map(atSerial);
  const forked = stateText({ "t.a": "a", "t.n2": "n2", "t.mine": "m" }, { serial: 3 });
  const { folder, api, state } = await bucketRoot(versions, { files: { "app/errored.tfstate": forked } });
  const { ancestor } = await api.compare({ state, local: { kind: "file", path: join(folder, "app/errored.tfstate") } });
  expect(ancestor).toEqual({ name: "serial 2, from the backend's versions", proven: false });
});

test("credentials that only a wrapper has reach the bucket's versions too", async () => {
  const wrapper = join(
    scratch({ vault: `#!/bin/sh\nAWS_SECRET_ACCESS_KEY=${S3_LOGIN.secretAccessKey} exec "$@"\n` }),
    "vault",
  );
  chmodSync(wrapper, 0o755);
  const rootSettings = { command: `${wrapper} terraform`, env: { AWS_SECRET_ACCESS_KEY: "wrong" } };
  const { api, state } = await bucketRoot([1, 2].map(atSerial), { rootSettings });
  expect(await api.timeline({ state })).toMatchObject({
    entries: [{ source: "S3 version" }, { source: "S3 version" }],
  });
});

test("a profile's credentials are used, and refused ones are named as such", async () => {
  const { accessKeyId, secretAccessKey } = S3_LOGIN;
  const file = join(
    scratch({ c: `[lab]\naws_access_key_id=${accessKeyId}\naws_secret_access_key=${secretAccessKey}\n` }),
    "c",
  );
  const env = {
    AWS_ACCESS_KEY_ID: "",
    AWS_SECRET_ACCESS_KEY: "",
    AWS_PROFILE: "lab",
    AWS_SHARED_CREDENTIALS_FILE: file,
  };
  const good = await bucketRoot([1, 2].map(atSerial), { rootSettings: { env } });
  expect((await good.api.timeline({ state: good.state })).entries).toHaveLength(2);
  const bad = await bucketRoot([atSerial(1)], { rootSettings: { env: { AWS_SECRET_ACCESS_KEY: "wrong" } } });
  expect((await bad.engine.view("app / default")).failure.code).toBe("credentials");
});

test("a bucket's state that the pull would thin out is never written", async () => {
  const { api, state } = await bucketRoot([
    stateText({ "t.a": "a", "t.b": { resourceProvider: `module.m[0].${PROVIDER}` } }),
  ]);
  await expect(api.stageForget({ state, targets: [at("t.a")] })).rejects.toThrow("leaves t.b out");
});

test("a backend without locking is named as such in the review", async () => {
  const { engine, api, state } = await bucketRoot([atSerial(1)], { settings: { use_lockfile: false } });
  await api.stageForget({ state, targets: [at("t.a")] });
  expect((await api.review({ kind: "staged" })).notices).toContainEqual(
    expect.stringMatching(/^app \/ default: .*no locking.*use_lockfile/),
  );
  expect((await engine.view("app / default")).hasLock).toBe(false);
});

test.each(["s3", "pg", "consul", "kubernetes"])("a lock on %s shows with the state, unasked", async (type) => {
  const { root, engine, api, state } = await appliedRoot("tofu", PLACES[type]().block + dataResources("a"));
  const release = await holdLock("tofu", root);
  await api.load({ state, again: true });
  await eventually(async () => expect((await engine.view("app / default")).lock?.created).toBeDefined());
  await release();
  await api.load({ state, again: true });
  await eventually(async () => expect((await engine.view("app / default")).lock).toBeUndefined());
});

test("PostgreSQL is reached by key=value pairs and the environment, too", async () => {
  vi.stubEnv("PGUSER", "tf");
  vi.stubEnv("PG_CONN_STR", `host=127.0.0.1 port=${new URL(pgAddress()).port} dbname='postgres' sslmode=disable`);
  const { root, api, state } = await appliedRoot(
    "terraform",
    backendBlock("pg", { schema_name: freshName() }) + dataResources("a"),
  );
  const release = await holdLock("terraform", root);
  expect((await api.lock({ state })).holder.who).toBe("tf@127.0.0.1");
  await release();
});

test.each([false, true])(
  "Consul's locked named workspace, chunked and with gzip = %s, is still read and unlocked",
  async (gzip) => {
    const settings = { address: `127.0.0.1:${runningServers().consul}`, path: `${freshName()}/app`, gzip };
    const noise = 'resource "terraform_data" "big" {\n  input = file("noise")\n}\n';
    const folder = scratch({
      "app/main.tf": backendBlock("consul", settings) + noise,
      "app/noise": randomBytes(400_000).toString("hex"),
    });
    const root = join(folder, "app");
    await init("terraform", root);
    await runCli("terraform", root, "workspace", "new", "blue");
    await runCli("terraform", root, "apply", "-auto-approve");
    const engine = await startTrusted(folder, "terraform");
    await eventually(() => engine.view("app / blue"));
    await (await holdLock("terraform", root))("killed");
    const state = await engine.id("app / blue");
    expect(await engine.view("app / blue")).toMatchObject({ summary: { instances: 1 }, failure: undefined });
    expect(await engine.api.forceUnlock({ state, holder: (await engine.api.lock({ state })).holder })).toBe(
      "The lock is released.",
    );
  },
);

test("a read that fails for a moment is tried again", async () => {
  const backend = await startHttpBackend();
  let refusals = 0;
  const flaky = createServer((socket) => {
    if (refusals-- > 0) return socket.destroy();
    pipeline(socket, connect(Number(/:(\d+)\//.exec(backend.block)[1]), "127.0.0.1"), socket, () => {});
  });
  await new Promise((resolve) => flaky.listen(0, "127.0.0.1", resolve));
  const block = backend.block
    .replace("username", "retry_max = 0\n    username")
    .replace(/:\d+\//g, `:${flaky.address().port}/`);
  const { engine, api, state } = await appliedRoot("terraform", block + dataResources("a"));
  refusals = 2;
  await api.load({ state, again: true });
  expect([(await engine.view("app / default")).failure, refusals < 0]).toEqual([undefined, true]);
  flaky.close();
  await backend.close();
  await api.load({ state, again: true });
  expect(await engine.view("app / default")).toMatchObject({
    failure: { code: "unreachable" },
    summary: { instances: 1 },
  });
});

test("roots load in parallel, past those that hang or need init, and can be cancelled", async () => {
  const silent = createServer(() => {});
  await new Promise((resolve) => silent.listen(0, "127.0.0.1", resolve));
  const backend = await startHttpBackend();
  const seed = scratch({ "main.tf": backend.block + dataResources("a") });
  await init("tofu", seed);
  await runCli("tofu", seed, "apply", "-auto-approve");
  const [good, record] = [read(seed, "main.tf"), read(seed, ".terraform/terraform.tfstate")];
  const folder = scratch({ "new/main.tf": good });
  const stuck = ["a1", "a2", "a3", "a4", "a5"];
  for (const name of ["z1", "z2"])
    writeFiles(join(folder, name), { "main.tf": good, ".terraform/terraform.tfstate": record });
  const toSilent = (text) => text.replace(/127\.0\.0\.1:\d+/g, `127.0.0.1:${silent.address().port}`);
  for (const name of stuck)
    writeFiles(join(folder, name), { "main.tf": toSilent(good), ".terraform/terraform.tfstate": toSilent(record) });

  const engine = await startTrusted(folder, "tofu");
  const conditions = async () =>
    Object.values((await engine.api.overview()).states).map(
      ({ summary, failure }) => summary?.instances ?? failure?.code,
    );
  expect(await conditions()).toEqual(Array(8).fill(undefined));
  await engine.api.loadAll();
  await eventually(async () => expect((await engine.api.overview()).loading).toEqual({ done: 3, total: 8 }));
  expect(await conditions()).toEqual([...stuck.map(() => undefined), "init-required", 1, 1]);
  await engine.api.cancelLoading({});
  await eventually(async () =>
    expect(await conditions()).toEqual([...stuck.map(() => "cancelled"), "init-required", 1, 1]),
  );
  expect((await engine.api.overview()).loading).toBeUndefined();

  // Four are read at a time, so the fifth is still waiting its turn.
  await engine.api.loadAll();
  expect(await conditions()).toEqual([...stuck.map(() => undefined), "init-required", 1, 1]);
  await engine.api.cancelLoading({});
  await eventually(async () =>
    expect(await conditions()).toEqual([...stuck.map(() => "cancelled"), "init-required", 1, 1]),
  );
  silent.close();
  await backend.close();
});
