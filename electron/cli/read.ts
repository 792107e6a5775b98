import { fail } from "../../shared/failure.ts";
import { listAddresses } from "../../shared/state/listing.ts";
import { outputValues } from "../../shared/state/outputs.ts";
import { documentFaults } from "../../shared/state/validate.ts";
import { locateState } from "../engine/locate.ts";
import { print, type Subcommand, vault } from "./subcommand.ts";

export const list: Subcommand = {
  usage: "list STATE [--workspace NAME]",
  operands: [1, 1],
  options: ["workspace", "cli"],
  async run([state = ""], options) {
    const { document, caution } = (await locateState(vault, state, options)).reading;
    print(listAddresses(document));
    if (caution) console.error(caution);
    if (document.notAState) console.error(document.notAState);
    const faults = documentFaults(document);
    for (const fault of faults) console.error(fault);
    return faults.length > 0 ? 1 : 0;
  },
};

export const output: Subcommand = {
  usage: "output STATE [NAME…] [--workspace NAME]",
  operands: [1, Infinity],
  options: ["workspace", "cli"],
  async run([state = "", ...names], options) {
    const { document } = (await locateState(vault, state, options)).reading;
    if (document.notAState) fail("unreadable", document.notAState);
    print([outputValues(document, names)]);
    return 0;
  },
};
