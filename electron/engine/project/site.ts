import type { CliKind } from "../../../shared/api/overview.ts";
import type { Cli } from "../terraform/cli.ts";
import type { Root } from "./root.ts";

/** A workspace of a root, and the way to run Terraform on it. */
export interface Site {
  root: Root;
  workspace: string;
  /** Fails while the root is untrusted, or its CLI is unclear or missing. */
  cli(otherwise?: CliKind): Promise<Cli>;
  /** As last read. A wrapper can turn encryption on where nothing else shows it. */
  isEncrypted?(): boolean | undefined;
}
