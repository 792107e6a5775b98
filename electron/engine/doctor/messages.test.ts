// People look up what the CLI told them, so the manual must quote it to the letter.
import { expect, test } from "vitest";
import { tryCli } from "../../../e2e/support/clis.ts";
import { copyOf } from "../../../e2e/support/doctor.ts";
import { read } from "../../../e2e/support/scratch.ts";
import { pluginFolder } from "../../../scripts/set-up/clis.ts";

const MANUAL = read(import.meta.dirname, "../../../docs/repair.md");
const unwrapped = (text) => text.replace(/\s+/g, " ");

test.concurrent.each([
  ["truncated", "terraform state list", "The state file could not be parsed as JSON: syntax error at byte offset"],
  ["truncated", "terraform plan", "Error acquiring the state lock"],
  ["utf8-bom", "terraform state list", 'The state file does not have a "version" attribute'],
  ["utf8-bom", "tofu state list", "The state file can not be checked for presence of encryption"],
  ["zero-byte", "terraform state list", "No state file was found!"],
  ["show-json-as-state", "terraform state list", 'does not have a "version" attribute'],
  ["opentofu-encrypted", "tofu state list", "This state file is encrypted"],
  ["state-in-dot-terraform", "terraform state list", "unsupported backend state version 4"],
  ["state-in-dot-terraform", "tofu state list", "does not support state version 4"],
  ["lineage-mismatch", "terraform state push incoming.tfstate", "cannot import state with lineage"],
  ["duplicate-instance", "terraform state list", "Duplicate resource instance in state"],
  ["keyless-and-zero-key", "terraform plan", "Unresolved resource instance address changes"],
  ["nul-in-addresses", "terraform state list", "Invalid character"],
  ["invalid-resource-name", "terraform state mv terraform_data.9orchard terraform_data.a", "Attribute name required"],
  ["legacy-provider-address", "terraform init", "Invalid legacy provider address"],
  ["legacy-provider-address", "tofu init", "Invalid provider namespace"],
  ["registry-host-mismatch", "terraform init", "Failed to query available provider packages"],
  ["legacy-dependency-syntax", "terraform state list", "Attribute name required"],
  ["sensitive-attributes-malformed", "terraform state list", "Error unmarshaling path steps"],
  ["dependency-cycle", "terraform plan -destroy -refresh=false", "Error: Cycle"],
  ["stuck-deposed", "terraform plan", "deposed object"],
  ["provider-config-not-present", "terraform plan", "Provider configuration not present"],
  ["newer-schema-version", "terraform plan", "Resource instance managed by newer provider version"],
  ["identity-mismatch", "terraform show -json", "resource identity schema version"],
  ["unsupported-attribute", "terraform show -json", "Failed to marshal state to json: unsupported attribute"],
])("the manual quotes what %s makes `%s` say", async (name, command, message) => {
  const [cli, ...args] = command.split(" ");
  if (args[0] === "init") args.push(`-plugin-dir=${pluginFolder}`);
  const { stdout, stderr } = await tryCli(cli, copyOf(name), ...args);
  expect(unwrapped(stdout + stderr)).toContain(message);
  expect(unwrapped(MANUAL)).toContain(message);
});
