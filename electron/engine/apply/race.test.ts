// Real runs of terraform add objects to a state while we move others into it.
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { moveOf } from "../../../e2e/support/changes.ts";
import { initAndApply } from "../../../e2e/support/clis.ts";
import { remoteRoots } from "../../../e2e/support/remote-roots.ts";
import { read, scratch } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";
import { toFailure } from "../../../shared/failure.ts";
import { openVault } from "../data/vault.ts";
import { locateState } from "../locate.ts";
import { openFile } from "../stores/open-file.ts";
import { applyPlan } from "./apply.ts";
import { interruptedJournals } from "./journal.ts";
import { planProposal } from "./proposal.ts";
import { proposeRecovery } from "./recovery.ts";

/** A waiting run sleeps for a second at a time, so the rounds are spread over several states. */
const LANES = 4;
const ROUNDS = Array.from({ length: 100 / LANES }, (_, at) => at);
const BUILT_IN = 'provider["terraform.io/builtin/terraform"]';
const ours = (round) => `terraform_data.ours${round}`;
const FILES = {
  "pool.tfstate": stateText(
    Object.fromEntries(
      ROUNDS.map((round) => [ours(round), { attributes: { id: `${round}` }, resourceProvider: BUILT_IN }]),
    ),
  ),
  "root/main.tf": 'variable "n" {\n  default = 0\n}\nresource "terraform_data" "theirs" {\n  count = var.n\n}\n',
};

function startRun(root, round) {
  const flags = ["-auto-approve", "-no-color", "-lock-timeout=10m", "-target=terraform_data.theirs"];
  const run = execa("terraform", ["apply", ...flags, `-var=n=${round + 1}`], { cwd: root, reject: false });
  let output = "";
  const said = (text) =>
    new Promise((resolve) => {
      run.stdout.on("data", (more) => {
        output += more;
        if (output.includes(text)) resolve();
      });
      run.then(resolve);
    });
  return { ended: run.then((result) => result), said };
}

/** Returns the ID that the run reported. A run that never got the lock has done nothing, and is run again. */
async function createdBy(run, root, round) {
  const { failed, stdout, stderr } = await run.ended;
  if (failed && stderr.includes("Error acquiring the state lock")) return createdBy(startRun(root, round), root, round);
  expect(stdout + stderr).toContain("1 added, 0 changed, 0 destroyed");
  return /\[id=(.+)\]/.exec(stdout.slice(stdout.indexOf("Creation complete")))[1];
}

/** `whileLocked` has its argument run, and waited for, at a moment when our write holds the lock. */
async function race({ folder, stored, whileLocked }, tally) {
  const [root, vault] = [join(folder, "root"), openVault(scratch())];
  await initAndApply("terraform", root);
  const expected = {};
  const prepare = async (round) => {
    const states = [await openFile(join(folder, "pool.tfstate")), await locateState(vault, root, { cli: "terraform" })];
    const changes = [moveOf(states[0].store.id, ours(round), ours(round), states[1].store.id)];
    const proposal = { title: "Move", action: "Apply", states, changes };
    const plan = await planProposal(proposal, []);
    return { states, write: (hooks) => applyPlan(vault, proposal, plan, hooks) };
  };

  for (const round of ROUNDS) {
    const { states, write } = await prepare(round);
    let run: ReturnType<typeof startRun> | undefined;
    const begin = () => {
      run = startRun(root, round);
      return run;
    };
    const cue = ["waits", "at once", "Plan:", "waits", "Creation complete"][round % 5];
    if (cue !== "waits") await (cue === "at once" ? void begin() : begin().said(cue));
    const failure = await write(cue === "waits" ? whileLocked(begin) : {}).then(() => undefined, toFailure);
    expected[`terraform_data.theirs[${round}]`] = await createdBy(run, root, round);
    tally[cue === "waits" ? "waited" : failure ? "lost" : "won"]++;

    if (failure?.code === "interrupted") {
      const [journal] = await interruptedJournals(vault);
      const storeOf = async ({ id }) => states.find(({ store }) => store.id === id).store;
      const recovery = await proposeRecovery(vault, journal, "finish", storeOf);
      await applyPlan(vault, recovery, await planProposal(recovery, []));
    } else if (failure) {
      expect(failure.code, failure.message).toMatch(/^(locked|changed)$/);
      await (await prepare(round)).write();
    }
    expected[ours(round)] = `${round}`;
    expect(idsOf(stored())).toEqual(expected);
    expect(Object.keys(idsOf(read(folder, "pool.tfstate")))).toHaveLength(ROUNDS.length - round - 1);
  }
}

async function localLane() {
  const folder = scratch(FILES);
  const whileLocked = (begin) => ({ journalled: () => begin().said("Acquiring state lock") });
  return { folder, stored: () => read(folder, "root/terraform.tfstate"), whileLocked };
}

async function remoteLane() {
  const { folder, backends } = await remoteRoots({ root: "" }, FILES);
  const [backend] = backends;
  const whileLocked = (begin) => {
    backend.interfere = (method) =>
      method !== "POST"
        ? undefined
        : new Promise((proceed) => {
            backend.interfere = (next, moment) => void (next === "LOCK" && moment === "after" && proceed());
            begin();
          });
    return {};
  };
  return { folder, stored: () => backend.state, whileLocked };
}

test.each([
  ["a local file", localLane],
  ["a locking backend", remoteLane],
])(
  "in 100 rounds on %s, every write of either side survives",
  async (_, lane) => {
    const tally = { waited: 0, won: 0, lost: 0 };
    await Promise.all(Array.from({ length: LANES }, async () => race(await lane(), tally)));
    expect([tally.waited, tally.won + tally.lost]).toEqual([40, 60]);
    expect(tally.lost).toBeGreaterThanOrEqual(40);
  },
  1_200_000,
);
