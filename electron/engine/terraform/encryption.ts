// OpenTofu's state encryption, and keeping our own temporary files as secret as the state.
import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { fail } from "../../../shared/failure.ts";
import { decode } from "../../../shared/json/text.ts";
import { readHead } from "../stores/read-file.ts";
import { type Cli, isWrapped } from "./cli.ts";
import { cliEnvironment, unwrapped } from "./environment.ts";

/** `undefined` where the text does not configure the state at all. A fallback is only for reading. */
export function encryptsState(configuration = ""): boolean | undefined {
  const block = /\bstate"?\s*[:{](.*)/s.exec(configuration.replace(/\bfallback"?\s*:?\s*\{[^}]*\}/g, ""))?.[1];
  return block === undefined ? undefined : /\bmethod\.(\w+)/.exec(block)?.[1] !== "unencrypted";
}

/** Whether what tofu writes is encrypted, where that can be told. The environment overrides the code. */
export const isEncrypting = async (cli: Cli, folder: string): Promise<boolean | undefined> =>
  cli.kind === "tofu" && (encryptsState((await cliEnvironment(cli, folder)).TF_ENCRYPTION) ?? cli.encrypts);

/** The passphrase is random and lives in memory, so it needs no stretching. This is the least that tofu accepts. */
const ITERATIONS = 200_000;

const passphrase = randomBytes(32).toString("hex");

function withPlanKey(given: string): string {
  if (/\bplan"?\s*[:{]/.test(given)) return given;
  if (!given.trimStart().startsWith("{"))
    return `${given}
key_provider "pbkdf2" "statecraft" {
  passphrase = "${passphrase}"
  iterations = ${ITERATIONS}
}
method "aes_gcm" "statecraft" { keys = key_provider.pbkdf2.statecraft }
plan { method = method.aes_gcm.statecraft }
`;
  const { key_provider: providers, method: methods, ...rest } = JSON.parse(given);
  return JSON.stringify({
    ...rest,
    key_provider: {
      ...providers,
      pbkdf2: { ...providers?.pbkdf2, statecraft: { passphrase, iterations: ITERATIONS } },
    },
    method: { ...methods, aes_gcm: { ...methods?.aes_gcm, statecraft: { keys: "${key_provider.pbkdf2.statecraft}" } } },
    plan: { method: "method.aes_gcm.statecraft" },
  });
}

/** A saved plan holds the whole state, and a root that encrypts its state need not encrypt its plans. */
export async function sealingPlans(given: Cli, folder: string): Promise<Cli> {
  const inner = await cliEnvironment(given, folder);
  const isWrappersOwn = inner.TF_ENCRYPTION !== { ...process.env, ...given.env }.TF_ENCRYPTION;
  if (isWrapped(given) && (encryptsState(inner.TF_ENCRYPTION) ?? given.encrypts) === undefined)
    fail(
      "refused",
      "This root's command brings its own TF_ENCRYPTION, so a plan could not be kept encrypted. Write the command as `WRAPPER… tofu`.",
    );
  const cli = isWrappersOwn ? await unwrapped(given, folder) : given;
  return { ...cli, env: { ...cli.env, TF_ENCRYPTION: withPlanKey(inner.TF_ENCRYPTION ?? "") } };
}

/** Something between us and tofu may have set TF_ENCRYPTION after all. A plain plan is a zip file. */
export async function expectSealedPlan(path: string): Promise<void> {
  if (decode(await readHead(path, 2)) !== "PK") return;
  await rm(path);
  fail("refused", "The plan came out unencrypted, and has been deleted. Add a `plan` block to the root's encryption.");
}
