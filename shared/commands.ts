// Every action, once. The menus, the palette, the context menus, the keys and their sheet are made from this list.
export const MENUS = ["File", "State", "Resource", "Changes", "Merge", "View", "Help"] as const;

export type MenuName = (typeof MENUS)[number];

interface Command {
  menu: MenuName;
  label: string;
  /** In Electron's notation. Two commands may share one if they never apply together. */
  key?: string;
  /** Other words by which the palette finds it. */
  also?: string;
  /** Menus draw a line above it. */
  startsGroup?: boolean;
}

const commands = {
  openFolder: { menu: "File", label: "Open folder…", key: "CmdOrCtrl+O" },
  openFile: { menu: "File", label: "Open state file…", key: "CmdOrCtrl+Shift+O" },
  openSample: { menu: "File", label: "Open the sample project" },
  openMigration: { menu: "File", label: "Open a tfmigrate file…" },
  openCluster: { menu: "File", label: "Open Kubernetes ConfigMaps…" },
  loadAll: { menu: "File", label: "Read every state", startsGroup: true },
  stopReading: { menu: "File", label: "Stop reading backends", also: "cancel" },
  closeProject: { menu: "File", label: "Close project", key: "CmdOrCtrl+Shift+W" },
  settings: {
    menu: "File",
    label: "Settings…",
    key: "CmdOrCtrl+,",
    also: "preferences theme dark light trust",
    startsGroup: true,
  },

  refresh: { menu: "State", label: "Refresh", key: "CmdOrCtrl+R" },
  resolveConflict: {
    menu: "State",
    label: "Resolve the conflict…",
    key: "CmdOrCtrl+J",
    also: "recover errored.tfstate",
    startsGroup: true,
  },
  compareFile: { menu: "State", label: "Compare with a file…", key: "CmdOrCtrl+D", also: "merge push diff" },
  compareState: { menu: "State", label: "Compare with another state…", key: "CmdOrCtrl+Shift+D", also: "merge diff" },
  pullToFile: { menu: "State", label: "Pull to file…", key: "CmdOrCtrl+Shift+S", also: "download" },
  suggestMoves: {
    menu: "State",
    label: "Suggest moves from the code…",
    key: "CmdOrCtrl+G",
    also: "split",
    startsGroup: true,
  },
  moveEverything: { menu: "State", label: "Move everything to…", also: "merge combine states" },
  patternMove: { menu: "State", label: "Move by pattern…", key: "CmdOrCtrl+Shift+M", also: "bulk rename" },
  importObject: { menu: "State", label: "Import…", key: "CmdOrCtrl+I" },
  replaceProvider: { menu: "State", label: "Replace provider…", key: "CmdOrCtrl+Shift+P" },
  restoreVersion: { menu: "State", label: "Restore from history…", also: "backup resource", startsGroup: true },
  revertApply: { menu: "State", label: "Revert the last Apply", also: "undo roll back" },
  showLock: { menu: "State", label: "Show the lock, or force-unlock…", also: "clear stuck", startsGroup: true },
  uploadFile: { menu: "State", label: "Update from a file…" },
  toggleReadOnly: { menu: "State", label: "Mark read-only or writable", key: "CmdOrCtrl+L" },
  rootSettings: { menu: "State", label: "Root settings…", key: "CmdOrCtrl+;" },
  newWorkspace: { menu: "State", label: "New workspace…", key: "CmdOrCtrl+N", startsGroup: true },
  selectWorkspace: { menu: "State", label: "Select this workspace for Terraform" },
  deleteWorkspace: { menu: "State", label: "Delete workspace…" },
  emptyState: { menu: "State", label: "Empty state…" },

  moveTo: { menu: "Resource", label: "Move to…", key: "M", also: "mv" },
  rename: { menu: "Resource", label: "Rename…", key: "F2", also: "mv into module" },
  rekey: { menu: "Resource", label: "Change count to for_each…", key: "K" },
  editJson: { menu: "Resource", label: "Edit JSON…", key: "E", startsGroup: true },
  taint: { menu: "Resource", label: "Taint", key: "T" },
  untaint: { menu: "Resource", label: "Untaint", key: "Shift+T" },
  withDependencies: { menu: "Resource", label: "Select with dependencies", key: "D", startsGroup: true },
  copyAddress: { menu: "Resource", label: "Copy address", key: "C" },
  forget: { menu: "Resource", label: "Forget", key: "Delete", also: "rm remove delete", startsGroup: true },

  undo: { menu: "Changes", label: "Undo staged change", key: "CmdOrCtrl+Z" },
  redo: { menu: "Changes", label: "Redo staged change", key: "CmdOrCtrl+Shift+Z" },
  cancelStaging: { menu: "Changes", label: "Cancel staging", also: "stop" },
  discard: { menu: "Changes", label: "Discard staged changes" },
  repeatChanges: { menu: "Changes", label: "Repeat in other workspaces…", startsGroup: true },
  exportCode: { menu: "Changes", label: "Export as code…", key: "CmdOrCtrl+E", also: "moved blocks script" },
  review: { menu: "Changes", label: "Review and apply…", key: "CmdOrCtrl+Enter" },

  keepLocal: { menu: "Merge", label: "Keep the left side", key: "1" },
  keepRemote: { menu: "Merge", label: "Keep the right side", key: "2" },
  keepBoth: { menu: "Merge", label: "Keep both", key: "3" },
  confirmSuggestion: { menu: "Merge", label: "Confirm the suggestion", key: "S" },
  editResult: { menu: "Merge", label: "Edit the result…", key: "E" },
  nextConflict: { menu: "Merge", label: "Next conflict", key: "N" },
  showAncestor: { menu: "Merge", label: "Show or hide the ancestor", key: "A", startsGroup: true },
  changeAncestor: { menu: "Merge", label: "Change the ancestor…" },
  showWhole: { menu: "Merge", label: "Show both states in full" },
  compareAgain: { menu: "Merge", label: "Read both sides again", key: "CmdOrCtrl+R" },
  push: { menu: "Merge", label: "Push the left side as it is…", startsGroup: true },
  pull: { menu: "Merge", label: "Pull…" },
  forcePush: { menu: "Merge", label: "Force push the left side…" },
  archiveLocal: { menu: "Merge", label: "Archive the local file" },
  closeComparison: { menu: "Merge", label: "Close comparison", key: "CmdOrCtrl+W", startsGroup: true },

  search: { menu: "View", label: "Search and commands…", key: "CmdOrCtrl+K" },
  filter: { menu: "View", label: "Filter resources", key: "CmdOrCtrl+F" },
  goToSidebar: { menu: "View", label: "Go to the sidebar", key: "CmdOrCtrl+1", startsGroup: true },
  goToResources: { menu: "View", label: "Go to the resources", key: "CmdOrCtrl+2" },
  goToInspector: { menu: "View", label: "Go to the inspector", key: "CmdOrCtrl+3" },
  otherPane: { menu: "View", label: "Go to the other pane", key: "F6" },
  togglePane: { menu: "View", label: "Open or close the second pane", key: "CmdOrCtrl+\\" },
  showOutputs: { menu: "View", label: "Show outputs", startsGroup: true },
  showProblems: { menu: "View", label: "Show problems", key: "CmdOrCtrl+Shift+E", also: "repair rescue" },
  showGraph: { menu: "View", label: "Show the graph", key: "CmdOrCtrl+Shift+G" },
  showRun: { menu: "View", label: "Run Terraform", key: "CmdOrCtrl+Shift+R", also: "plan init tofu" },
  showHistory: { menu: "View", label: "Show history", key: "CmdOrCtrl+Shift+H" },

  shortcuts: { menu: "Help", label: "Keyboard shortcuts", key: "CmdOrCtrl+/", also: "keys help" },
} as const satisfies Record<string, Command>;

export type CommandId = keyof typeof commands;

export type CommandIn<Menu extends MenuName> = {
  [Id in CommandId]: (typeof commands)[Id]["menu"] extends Menu ? Id : never;
}[CommandId];

export const COMMANDS: Record<CommandId, Command> = commands;

export const COMMAND_IDS = Object.keys(commands) as CommandId[];

export const commandsIn = (menu: MenuName): CommandId[] => COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu);
