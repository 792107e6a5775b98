const PATIENCE_MS = 5000;

/** An app started from a dock or launcher lacks the PATH and credentials that the user's shell sets up. */
export async function adoptLoginEnvironment(): Promise<void> {
  if (process.env.TERM || process.platform === "win32") return;
  const { shellEnv } = await import("shell-env");
  const giveUp = new Promise<object>((resolve) => setTimeout(resolve, PATIENCE_MS, {}).unref());
  const { PATH = process.env.PATH, ...rest }: NodeJS.ProcessEnv = { ...(await Promise.race([shellEnv(), giveUp])) };
  Object.assign(process.env, { ...rest, ...process.env, PATH });
}
