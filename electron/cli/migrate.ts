import { migrate as runMigration } from "../engine/migrate/migrate.ts";
import { print, type Subcommand, vault } from "./subcommand.ts";

export const migrate: Subcommand = {
  usage: "migrate FILE [--dry-run]",
  operands: [1, 1],
  options: ["dry-run", "cli", "plaintext"],
  run: ([file = ""], options) =>
    runMigration(vault, file, { ...options, dryRun: options["dry-run"] }, print).then(() => 0),
};
