// The key to history, journals and staged changes. A lost one is never replaced: that would bury every backup.
import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { errorCode, installFile, listFolder, readText } from "../files.ts";
import { expectVersion } from "./home.ts";

type KeyRecord = { version: 1; check: string } & (
  | { place: "keychain"; account: string }
  | { place: "file"; key: string }
);

const SEALED_FOLDERS = ["history", "journals", "staged"];

const checkOf = (key: Buffer): string => createHmac("sha256", key).update("key check").digest("hex").slice(0, 16);

async function keychainEntry(account: string) {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  // Linux's other store, the kernel keyring, forgets everything at a reboot.
  return new AsyncEntry("Statecraft", account, { linux: { store: "secret-service" } });
}

async function storeInKeychain(key: string): Promise<string | undefined> {
  if (process.env.STATECRAFT_KEY_STORE === "file") return undefined;
  try {
    const account = randomUUID();
    const entry = await keychainEntry(account);
    await entry.setPassword(key);
    return (await entry.getPassword()) === key ? account : undefined;
  } catch {
    return undefined;
  }
}

async function createRecord(path: string): Promise<void> {
  const bytes = randomBytes(32);
  const key = bytes.toString("base64");
  const account = await storeInKeychain(key);
  const record: KeyRecord = {
    version: 1,
    check: checkOf(bytes),
    ...(account ? { place: "keychain", account } : { place: "file", key }),
  };
  await installFile(path, [Buffer.from(JSON.stringify(record))], "fail").catch((error) => {
    // Another Statecraft was quicker, and its key stands.
    if (errorCode(error) !== "EEXIST") throw error;
  });
}

function unavailable(cause: string, remedy: string): never {
  fail("key-unavailable", `Nothing can be written, because backups cannot be encrypted: ${cause}. ${remedy}`);
}

async function readRecord(home: string): Promise<KeyRecord> {
  const path = join(home, "key.json");
  const sealed = await Promise.all(SEALED_FOLDERS.map((folder) => listFolder(join(home, folder))));
  if (sealed.flat().length === 0 && (await readText(path)) === undefined) await createRecord(path);
  try {
    return JSON.parse((await readText(path)) ?? "");
  } catch {
    unavailable(`${path} is missing or damaged`, `Restore it, or move ${home} aside to start a new history.`);
  }
}

export async function loadKey(home: string): Promise<Buffer> {
  const record = await readRecord(home);
  expectVersion("The key record", record.version, 1);
  const text =
    record.place === "file"
      ? record.key
      : await keychainEntry(record.account)
          .then((entry) => entry.getPassword())
          .catch(() => undefined);
  const key = Buffer.from(text ?? "", "base64");
  if (checkOf(key) === record.check) return key;
  if (record.place === "file") unavailable(`the key in ${join(home, "key.json")} is damaged`, "Restore that file.");
  unavailable("the system keychain did not give up the key", "Unlock the keychain and start Statecraft again.");
}
