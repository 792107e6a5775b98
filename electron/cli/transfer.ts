import { fail } from "../../shared/failure.ts";
import type { Side } from "../../shared/reconcile/merge.ts";
import { applyPlan } from "../engine/apply/apply.ts";
import { expectAccepted, exposuresIn } from "../engine/apply/exposure.ts";
import { effectLines, type Proposal, planProposal, storeNotices } from "../engine/apply/proposal.ts";
import { proposeMergeToFile } from "../engine/compare/merge-to-file.ts";
import { judgePairing, type Pairing, pairWithFile } from "../engine/compare/sides.ts";
import { proposePull, proposePush } from "../engine/compare/transfers.ts";
import { readSettings } from "../engine/data/settings.ts";
import { locateState } from "../engine/locate.ts";
import { allToTheEnd } from "../engine/pausing.ts";
import { openFile } from "../engine/stores/open-file.ts";
import { kinOf } from "../engine/stores/store.ts";
import { type Options, print, type Subcommand, vault } from "./subcommand.ts";

async function carryOut(proposal: Proposal, { plaintext }: Options, listsEffects = true): Promise<number> {
  expectAccepted(exposuresIn(proposal), () => plaintext);
  const plan = await planProposal(proposal, (await readSettings(vault.home)).readOnly);
  if (listsEffects && proposal.states[0]?.reading.exists) print(effectLines(proposal, plan));
  print([...storeNotices(proposal, plan), ...(proposal.notices ?? []), ...plan.notices]);
  print([...(await applyPlan(vault, proposal, plan)), `Done: ${proposal.title}.`]);
  return 0;
}

async function transfer(
  [root = "", file = ""]: string[],
  options: Options,
  from: Side,
  propose: (pairing: Pairing) => Proposal,
): Promise<number> {
  const remote = await locateState(vault, root, options);
  const kin = kinOf(remote);
  const local = from === "local" ? await locateState(vault, file, {}, kin) : await openFile(file, file, kin);
  const pairing = await pairWithFile(vault, local, remote);
  const { verdict, headline, advice } = judgePairing(pairing);
  print([`${headline}. ${advice}`]);
  if (verdict.kind === "in-sync") return 0;
  return verdict.newer === from || options.force
    ? carryOut(propose(pairing), options)
    : fail("refused", "Nothing was written.");
}

export const pull: Subcommand = {
  usage: "pull ROOT FILE [--workspace NAME]",
  operands: [2, 2],
  options: ["workspace", "cli", "plaintext"],
  run: (operands, options) => transfer(operands, options, "remote", (pairing) => proposePull(vault, pairing)),
};

export const push: Subcommand = {
  usage: "push ROOT FILE [--force] [--workspace NAME]",
  operands: [2, 2],
  options: ["workspace", "cli", "force", "plaintext"],
  run: (operands, options) =>
    transfer(operands, options, "local", (pairing) =>
      proposePush(vault, pairing, { force: Boolean(options.force), archive: false }),
    ),
};

export const merge: Subcommand = {
  usage: "merge LOCAL REMOTE [--base FILE] --out FILE",
  operands: [2, 2],
  options: ["workspace", "cli", "base", "out", "plaintext"],
  async run([local = "", remote = ""], options) {
    const { base, out = fail("bad-request", `Usage: statecraft ${merge.usage}`) } = options;
    const opening = locateState(vault, remote, options);
    const kin = {
      like: opening.then(
        ({ reading }) => reading.document,
        () => undefined,
      ),
    };
    const [remoteState, localState, baseState] = await allToTheEnd([
      opening,
      locateState(vault, local, { cli: options.cli }, kin),
      base === undefined ? undefined : locateState(vault, base, {}, kin),
    ]);
    const proposal = await proposeMergeToFile(vault, localState, remoteState, baseState, await openFile(out, out));
    return carryOut(proposal, options, false);
  },
};
