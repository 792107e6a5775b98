// An http backend's lock, when the server is less than helpful.
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { runCli } from "../../../e2e/support/clis.ts";
import { startTrusted } from "../../../e2e/support/engine.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { at, stateText } from "../../../e2e/support/states.ts";

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** `answers` maps a method to its status and body, or to nothing for silence. It can be changed at any time. */
async function backendThatAnswers() {
  const answers = { GET: [404], LOCK: [200], UNLOCK: [200] };
  const heard = [];
  const server = createServer(({ method }, response) => {
    heard.push(method);
    if (answers[method]) response.writeHead(answers[method][0]).end(answers[method][1]);
  });
  servers.push(server);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `"http://127.0.0.1:${server.address().port}/"`;
  const settings = ["address", "lock_address", "unlock_address"].map((name) => `${name} = ${address}\n`).join("");
  const folder = scratch({ "r/main.tf": `terraform {\nbackend "http" {\n${settings}}\n}\n` });
  await runCli("terraform", join(folder, "r"), "init");
  answers.GET = [200, stateText({ "t.a": "a" })];
  const engine = await startTrusted(folder, "terraform");
  return { answers, heard, engine, api: engine.api, state: await engine.id("r / default") };
}

test("a lock is not reported gone because the server has begun to fail", async () => {
  const { answers, api, state } = await backendThatAnswers();
  answers.LOCK = [423, '{"ID":"held"}'];
  const { holder } = await api.lock({ state });
  answers.LOCK = [400];
  await expect(api.lock({ state })).rejects.toThrow("400");
  await expect(api.forceUnlock({ state, holder })).rejects.toThrow("400");
});

test("a lock without an ID is never forced", async () => {
  const { answers, heard, api, state } = await backendThatAnswers();
  answers.LOCK = [423];
  await expect(api.forceUnlock({ state, holder: (await api.lock({ state })).holder })).rejects.toThrow("does not tell");
  expect(heard).not.toContain("UNLOCK");
});

test("a lock of our own that cannot be given back is owned up to", async () => {
  const { answers, api, state } = await backendThatAnswers();
  answers.UNLOCK = [400];
  await expect(api.lock({ state })).rejects.toThrow("that Statecraft took");
});

test("an Apply that waits on a silent backend can be cancelled, and stays staged", async () => {
  const { answers, heard, api, state } = await backendThatAnswers();
  await api.stageForget({ state, targets: [at("t.a")] });
  const { id } = await api.review({ kind: "staged" });
  answers.GET = undefined;
  heard.length = 0;
  const applying = api.apply({ review: id, unproven: true }).catch(({ code }) => code);
  await expect.poll(() => heard.length, { timeout: 30_000 }).toBeGreaterThan(0);
  await api.cancelApply();
  expect([await applying, (await api.overview()).staged.steps.length, heard.includes("POST")]).toEqual([
    "cancelled",
    1,
    false,
  ]);
});
