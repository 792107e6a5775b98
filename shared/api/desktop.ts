import type { CommandId } from "../commands.ts";
import type { Preferences } from "./settings.ts";

export type Choice = { kind: "folders" | "state-file" | "migration" } | { kind: "save"; name: string };

/** What the window may ask of the desktop. Everything about state goes to the engine instead. */
export interface Desktop {
  isMac: boolean;
  /** Asks for a port to the engine, which arrives as a window message. */
  connect(): void;
  /** Empty if the user cancels. */
  choose(choice: Choice): Promise<string[]>;
  copy(text: string): void;
  /** Only an https address. */
  openLink(address: string): void;
  setTheme(theme: Preferences["theme"]): void;
  /** The native menus grey out the rest. */
  offerCommands(commands: CommandId[]): void;
  /** What `saveLayout` was last given. `hasPaths` says that this launch names what to open. */
  lastLayout(): Promise<{ text: string; hasPaths: boolean }>;
  saveLayout(text: string): void;
  pathOf(file: File): string;
  onCommand(run: (command: CommandId) => void): void;
  onOpen(open: (paths: string[]) => void): void;
  onEngineRestart(reconnect: () => void): void;
}

export const ENGINE_PORT = "statecraft:engine-port";
