// Run as a program: applies changes to files, and is killed without warning at one step of the Apply.
import { applyPlan } from "../../electron/engine/apply/apply.ts";
import { planProposal } from "../../electron/engine/apply/proposal.ts";
import { openVault } from "../../electron/engine/data/vault.ts";
import { openFile } from "../../electron/engine/stores/open-file.ts";

const { home, files, changes, step } = JSON.parse(process.argv[2] ?? "");
const states = await Promise.all((files as string[]).map((file) => openFile(file)));
const proposal = { title: "Test changes", action: "Apply", states, changes };

await applyPlan(openVault(home), proposal, await planProposal(proposal, []), {
  progressed: ({ done }) => done === step && process.kill(process.pid, "SIGKILL"),
});
