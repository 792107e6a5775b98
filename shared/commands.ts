// Every action, once. The menus, the palette, the context menus and the keys are all made from this list.
interface Command {
  menu: "File" | "State" | "Resource" | "Changes" | "View";
  label: string;
  /** In Electron's notation. */
  key?: string;
}

const commands = {
  openFolder: { menu: "File", label: "Open folder…", key: "CmdOrCtrl+O" },
  openFile: { menu: "File", label: "Open state file…", key: "CmdOrCtrl+Shift+O" },
  openSample: { menu: "File", label: "Open the sample project" },
  openMigration: { menu: "File", label: "Open a tfmigrate file…" },
  openCluster: { menu: "File", label: "Open Kubernetes ConfigMaps…" },
  loadAll: { menu: "File", label: "Read every state" },
  closeProject: { menu: "File", label: "Close project", key: "CmdOrCtrl+Shift+W" },

  refresh: { menu: "State", label: "Refresh", key: "CmdOrCtrl+R" },
  compareFile: { menu: "State", label: "Compare with a file…", key: "CmdOrCtrl+D" },
  compareState: { menu: "State", label: "Compare with another state…", key: "CmdOrCtrl+Shift+D" },
  pullToFile: { menu: "State", label: "Pull to file…", key: "CmdOrCtrl+Shift+S" },
  suggestMoves: { menu: "State", label: "Suggest moves from the code…", key: "CmdOrCtrl+G" },
  patternMove: { menu: "State", label: "Move by pattern…", key: "CmdOrCtrl+Shift+M" },
  importObject: { menu: "State", label: "Import…", key: "CmdOrCtrl+I" },
  replaceProvider: { menu: "State", label: "Replace provider…", key: "CmdOrCtrl+Shift+P" },
  showLock: { menu: "State", label: "Show the lock, or force-unlock…" },
  uploadFile: { menu: "State", label: "Update from a file…" },
  toggleReadOnly: { menu: "State", label: "Mark read-only or writable", key: "CmdOrCtrl+L" },
  rootSettings: { menu: "State", label: "Root settings…", key: "CmdOrCtrl+," },
  newWorkspace: { menu: "State", label: "New workspace…", key: "CmdOrCtrl+N" },
  selectWorkspace: { menu: "State", label: "Select this workspace for Terraform" },
  deleteWorkspace: { menu: "State", label: "Delete workspace…" },
  emptyState: { menu: "State", label: "Empty state…" },

  moveTo: { menu: "Resource", label: "Move to…", key: "M" },
  rename: { menu: "Resource", label: "Rename…", key: "F2" },
  rekey: { menu: "Resource", label: "Change count to for_each…", key: "K" },
  withDependencies: { menu: "Resource", label: "Select with dependencies", key: "D" },
  editJson: { menu: "Resource", label: "Edit JSON…", key: "E" },
  taint: { menu: "Resource", label: "Taint", key: "T" },
  untaint: { menu: "Resource", label: "Untaint", key: "Shift+T" },
  copyAddress: { menu: "Resource", label: "Copy address", key: "C" },
  forget: { menu: "Resource", label: "Forget", key: "Delete" },

  undo: { menu: "Changes", label: "Undo staged change", key: "CmdOrCtrl+Z" },
  redo: { menu: "Changes", label: "Redo staged change", key: "CmdOrCtrl+Shift+Z" },
  discard: { menu: "Changes", label: "Discard staged changes" },
  repeatChanges: { menu: "Changes", label: "Repeat in other workspaces…" },
  exportCode: { menu: "Changes", label: "Export as code…", key: "CmdOrCtrl+E" },
  review: { menu: "Changes", label: "Review and apply…", key: "CmdOrCtrl+Enter" },

  search: { menu: "View", label: "Search and commands…", key: "CmdOrCtrl+K" },
  filter: { menu: "View", label: "Filter resources", key: "CmdOrCtrl+F" },
  togglePane: { menu: "View", label: "Open or close the second pane", key: "CmdOrCtrl+\\" },
  otherPane: { menu: "View", label: "Go to the other pane", key: "F6" },
  showProblems: { menu: "View", label: "Show problems", key: "CmdOrCtrl+Shift+E" },
  showGraph: { menu: "View", label: "Show the graph", key: "CmdOrCtrl+Shift+G" },
  showRun: { menu: "View", label: "Run Terraform", key: "CmdOrCtrl+Shift+R" },
  showHistory: { menu: "View", label: "Show history", key: "CmdOrCtrl+Shift+H" },
} as const satisfies Record<string, Command>;

export type CommandId = keyof typeof commands;

export const COMMANDS: Record<CommandId, Command> = commands;

export const COMMAND_IDS = Object.keys(commands) as CommandId[];

export const commandsIn = (menu: Command["menu"]): CommandId[] =>
  COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu);
