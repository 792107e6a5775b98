import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dataResources, initAndApply, listed, runCli, statecraft } from "../support/clis.ts";
import { startTrusted } from "../support/engine.ts";
import { backupsIn, contentsOf, read, writeFiles } from "../support/scratch.ts";
import { at, idsOf, stateText } from "../support/states.ts";
import { encryptionBlock, PASSPHRASE, PLACES } from "./support/places.ts";
import { appliedRoot, runReaching } from "./support/rooted.ts";

const codeOf = (name) => `resource "terraform_data" "${name}" {\n  input = "value"\n}\n`;
const PLAIN = { "plain.tfstate": stateText({}, { lineage: "plain" }) };

/** Looks at every file, again and again, for the ID or for a plan that is a plain zip. */
function watchForPlainText(id, ...folders) {
  const found = new Set();
  const look = () => {
    for (const folder of folders) {
      const walk = (path) => {
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          const inner = join(path, entry.name);
          const text = entry.isFile() ? readFileSync(inner, "latin1") : "";
          if (text.includes(id) || (entry.name === "plan" && text.startsWith("PK"))) found.add(inner);
          if (entry.isDirectory()) walk(inner);
        }
      };
      try {
        walk(folder);
      } catch (error) {
        if (error.code !== "ENOENT") throw error;
      }
    }
  };
  const timer = setInterval(look, 20);
  return () => {
    clearInterval(timer);
    look();
    return [...found];
  };
}

describe.each(["local", "s3"])("an encrypted state in %s", (type) => {
  async function encrypted() {
    const head = PLACES[type]().block + encryptionBlock();
    const opened = await appliedRoot("tofu", head + codeOf("old"), PLAIN);
    const [id] = Object.values(idsOf(await runCli("tofu", opened.root, "state", "pull")));
    return { ...opened, head, id };
  }

  test("is planned, saved, run and restored without ever being in a file as plain text", async () => {
    const { folder, root, engine, api, state, head, id } = await encrypted();
    const leaks = watchForPlainText(id, folder, engine.home);
    writeFiles(root, { "main.tf": head + codeOf("new") });
    await api.stageBulk({
      kind: "pattern",
      state,
      toState: state,
      from: "terraform_data.old",
      to: "terraform_data.new",
    });
    const review = await api.review({ kind: "staged" });
    expect(await api.prove({ review: review.id })).toMatchObject({ passed: true });
    await api.apply({ review: review.id });
    expect(await listed("tofu", root)).toEqual(["terraform_data.new"]);

    writeFiles(root, { "main.tf": head + codeOf("new") + dataResources("more") });
    await api.startRun({ state, operation: "plan" });
    await api.applyRun({ state, plan: (await runReaching(engine, state, "done")).plan.id });
    await runReaching(engine, state, "done");
    await runCli("tofu", root, "state", "rm", "terraform_data.more");
    await runCli("tofu", root, "state", "rm", "terraform_data.new");
    await api.load({ state, again: true });
    const counts = [];
    for (const { version } of (await api.timeline({ state })).entries)
      counts.push((await api.versionSummary({ version })).instances);
    expect(new Set(counts)).toEqual(new Set([0, 1, 2]));
    expect(leaks()).toEqual([]);
    if (type === "local")
      expect(backupsIn(root).map((path) => read(path))).toContainEqual(expect.stringContaining("encrypted_data"));
  });

  test("is moved from, exported or pulled only once the exposure has been named and accepted", async () => {
    const { folder, engine, api, state, id } = await encrypted();
    const plain = await engine.id("plain.tfstate");
    const accepting = async (attempt, destination) => {
      const { code, message } = await attempt().catch((error) => error);
      expect([code, message]).toEqual([
        "exposure",
        expect.stringContaining(`app / default is encrypted, and ${destination} is not`),
      ]);
      await api.acceptExposure({ text: message });
      await attempt();
    };
    const refused = await statecraft(engine.home, folder, "pull", "app", "copy.tfstate");
    expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining("--plaintext")]);
    expect(JSON.stringify(contentsOf(folder))).not.toContain(id);
    expect((await statecraft(engine.home, folder, "pull", "app", "copy.tfstate", "--plaintext")).exitCode).toBe(0);

    const path = join(folder, "exported");
    const [{ version }] = (await api.timeline({ state })).entries;
    await accepting(() => api.exportVersion({ version, path }), path);
    await api.compare({ state, local: { kind: "file", path: join(folder, "pulled") } });
    await accepting(() => api.review({ kind: "pull" }), "pulled");
    await accepting(
      () => api.stageMove({ state, toState: plain, targets: [at("terraform_data.old")] }),
      "plain.tfstate",
    );
    await accepting(() => api.exportCode({ format: "script" }), "the copy of it that the script makes");
    expect((await api.review({ kind: "staged" })).notices[0]).toContain("stored in plain text");
    await engine.apply();
    for (const name of ["copy.tfstate", "exported", "plain.tfstate"]) expect(read(folder, name)).toContain(id);
  });
});

test("an encrypted errored.tfstate is compared, pushed and archived as it is", async () => {
  const source = await appliedRoot("tofu", encryptionBlock() + dataResources("a"));
  const files = { "app/errored.tfstate": read(source.root, "terraform.tfstate") };
  const { root, engine, api, state } = await appliedRoot("tofu", PLACES.s3().block + encryptionBlock(), files);
  const [{ path }] = (await engine.view("app / default")).localSides;
  await api.compare({ state, local: { kind: "file", path } });
  await engine.apply({ kind: "merge" });
  expect([await listed("tofu", root), existsSync(path)]).toEqual([["terraform_data.a"], false]);
  expect(backupsIn(root).map((backup) => read(backup))).toEqual([files["app/errored.tfstate"]]);
});

test("the key may come from a var file or a wrapper, and a wrong one is named", async () => {
  const { folder, root } = await appliedRoot("tofu", encryptionBlock() + dataResources("a"));
  const outcome = async (settings) => {
    const engine = await startTrusted(folder, "tofu", settings);
    const state = await engine.id("app / default");
    const { failure } = await engine.view("app / default");
    if (failure) return failure.message;
    await engine.api.stageTaint({ state, targets: [at("terraform_data.a")], tainted: true });
    const { states } = await engine.api.prove({ review: (await engine.api.review({ kind: "staged" })).id });
    return states[0].failure?.message ?? states[0].intended.length;
  };
  writeFiles(root, {
    "main.tf": `variable "key" {}\n${encryptionBlock("var.key")}${dataResources("a")}`,
    right: `key = "${PASSPHRASE}"\n`,
    wrong: 'key = "not-the-right-passphrase"\n',
  });
  expect(await outcome({ varFiles: ["right"] })).toBe(1);
  expect(await outcome({ varFiles: ["wrong"] })).toContain("no key that opens it");

  const configuration = encryptionBlock().split("\n").slice(2, -3).join("\n");
  writeFiles(root, { "main.tf": dataResources("a"), keys: `#!/bin/sh\nTF_ENCRYPTION='${configuration}' exec "$@"\n` });
  chmodSync(join(root, "keys"), 0o755);
  expect(await outcome({ command: "./keys tofu" })).toBe(1);
  const engine = await startTrusted(folder, "tofu", { command: "./keys tofu" });
  const { show: blue } = await engine.api.createWorkspace({ root, name: "blue" });
  await engine.api.load({ state: blue });
  await engine.apply({ kind: "initialise", state: blue });
  expect(read(root, "terraform.tfstate.d/blue/terraform.tfstate")).toContain("encrypted_data");
  expect(await outcome({})).toContain("no key that opens it");
});

test("a root whose method is `unencrypted` counts as plain, whatever it falls back to", async () => {
  const leaving = encryptionBlock().replace(
    /state \{.*\}/,
    'method "unencrypted" "off" {}\n    state {\n      fallback { method = method.aes_gcm.team }\n      method = method.unencrypted.off\n    }',
  );
  const bucket = PLACES.s3().block;
  const { folder, api, engine, state } = await appliedRoot("tofu", encryptionBlock() + dataResources("a"), {
    "other/main.tf": bucket + encryptionBlock() + dataResources("b"),
  });
  await initAndApply("tofu", join(folder, "other"));
  writeFiles(folder, { "other/main.tf": bucket + leaving + dataResources("b") });
  await api.tryAgain();
  const move = api.stageMove({ state, toState: await engine.id("other / default"), targets: [at("terraform_data.a")] });
  await expect(move).rejects.toMatchObject({ code: "exposure" });
});

test("reverting a move into an encrypted state asks before it takes the object out again", async () => {
  const source = await appliedRoot("tofu", dataResources("b"));
  const files = { "plain.tfstate": read(source.root, "terraform.tfstate") };
  const { engine, api, state } = await appliedRoot("tofu", encryptionBlock() + dataResources("a"), files);
  await api.stageMove({ state: await engine.id("plain.tfstate"), toState: state, targets: [at("terraform_data.b")] });
  await engine.apply();
  const { apply } = (await api.timeline({ state })).entries.find((entry) => entry.apply);
  await expect(api.revert({ apply })).rejects.toMatchObject({ code: "exposure" });
});
