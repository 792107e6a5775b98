// Credentials are asked for once per burst of work, are held in memory only, and are soon asked for afresh.
const KEPT_MS = 60_000;

const remembered = new Map<string, Promise<unknown>>();

export const forgetCredentials = (): void => remembered.clear();

export function rememberBriefly<T>(key: unknown[], find: () => Promise<T>): Promise<T> {
  const text = JSON.stringify(key);
  const known = remembered.get(text);
  if (known) return known as Promise<T>;
  const finding = find();
  const forget = (): unknown => remembered.get(text) === finding && remembered.delete(text);
  remembered.set(text, finding);
  finding.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
  return finding;
}
