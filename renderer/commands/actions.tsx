// What each command does. Its entry yields nothing while the command does not apply.

import type { StateView } from "../../shared/api/overview.ts";
import { COMMAND_IDS, COMMANDS, type CommandId, commandsIn, type MenuName } from "../../shared/commands.ts";
import { fail } from "../../shared/failure.ts";
import { parseNamespace } from "../../shared/namespace.ts";
import { formatTarget, type Target, targetId } from "../../shared/state/target.ts";
import { openPaths, showOpened } from "../app/open.ts";
import { ConfigMapDialog } from "../clusters/config-map-dialog.tsx";
import { OpenClusterDialog } from "../clusters/open-dialog.tsx";
import { resolveConflict } from "../compare/choose-side.tsx";
import { MERGE_OFFERS } from "../compare/offers.tsx";
import { openComparison, useCompare } from "../compare/store.ts";
import { editInstance } from "../dialogs/edit-dialog.tsx";
import { MoveDialog } from "../dialogs/move-dialog.tsx";
import { CompareStateDialog, ProviderDialog, WorkspaceDialog } from "../dialogs/state-dialogs.tsx";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { stateView, useEngine } from "../engine/store.ts";
import { revertLast } from "../history/actions.ts";
import { openRestore } from "../history/versions-dialog.tsx";
import { openLock } from "../locks/lock-dialog.tsx";
import { Palette, type Unavailable } from "../palette/palette.tsx";
import {
  activate,
  activePane,
  closePane,
  focusInPane,
  type PaneTab,
  paneAt,
  showIn,
  updatePane,
  usePanes,
} from "../panes/store.ts";
import { PatternDialog, RekeyDialog } from "../refactor/bulk-dialogs.tsx";
import { ExportDialog } from "../refactor/export-dialog.tsx";
import { ImportDialog } from "../refactor/import-dialog.tsx";
import { RepeatDialog } from "../refactor/repeat-dialog.tsx";
import { SuggestDialog } from "../refactor/suggest-dialog.tsx";
import { openReview } from "../review/review-dialog.tsx";
import { openRootSettings } from "../roots/settings-dialog.tsx";
import { SettingsDialog } from "../settings/settings-dialog.tsx";
import { copy } from "../ui/copy.ts";
import { showDialog } from "../ui/dialog.tsx";
import { focusSoon } from "../ui/focus.ts";
import type { Action } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { keysOf } from "./keys.ts";
import type { Offer } from "./offer.ts";
import { ShortcutSheet } from "./shortcut-sheet.tsx";

const shownState = (): StateView | undefined =>
  useCompare.getState().state ? undefined : stateView(activePane().state);

const onState =
  (run: (state: StateView) => unknown, applies: (state: StateView) => unknown = ({ summary }) => summary): Offer =>
  () => {
    const state = shownState();
    return state && Boolean(applies(state)) && (() => run(state));
  };

const onSelection =
  (
    run: (selection: { state: string; targets: Target[] }, first: Target) => unknown,
    applies = (_: Target[]) => true,
  ): Offer =>
  () => {
    const state = shownState()?.id;
    const { selection, tab } = activePane();
    const targets = tab === "resources" || tab === "graph" ? [...selection.values()] : [];
    const [first] = targets;
    return state !== undefined && first && applies(targets) && (() => run({ state, targets }, first));
  };

const isInRoot = ({ root, summary }: StateView): unknown => root && summary;
const canMove = (targets: Target[]): boolean => targets.some(({ scope }) => scope !== "object");
const canTaint = (targets: Target[]): boolean =>
  targets.some((target) => target.scope === "module" || (target.scope !== "object" && target.mode === "managed"));
const staged = () => (useCompare.getState().state ? { steps: [], redo: undefined } : useEngine.getState().staged);
const otherPane = (): number => 1 - usePanes.getState().active;
const isSplit = (): boolean => usePanes.getState().panes.length > 1;
const otherState = (than: string): string | undefined =>
  [paneAt(otherPane()).state, ...Object.keys(useEngine.getState().states)].find((id) => id && id !== than);
const showTab = (tab: PaneTab): void => updatePane(usePanes.getState().active, { tab });
const hasWorkspaces = ({ root }: StateView): boolean =>
  useEngine
    .getState()
    .projects.some(({ roots }) => roots.some(({ key, hasWorkspaces }) => key === root && hasWorkspaces));

async function compareWithFile(state: StateView): Promise<void> {
  const [path] = await desktop.choose({ kind: "state-file" });
  if (path) await openComparison(state.id, { kind: "file", path });
}

async function pullToFile(state: StateView): Promise<void> {
  const [path] = await desktop.choose({
    kind: "save",
    name: `${state.label.replace(/\.tfstate$/, "").replace(/\W+/g, "-")}.tfstate`,
  });
  if (path) await openComparison(state.id, { kind: "file", path });
  if (useCompare.getState().comparison?.canPull) openReview({ kind: "pull" });
}

async function moveEverything({ id: state }: StateView): Promise<void> {
  const { rows } = await engine.rows({
    view: { state, filter: "", toggled: [] },
    start: 0,
    end: Number.MAX_SAFE_INTEGER,
  });
  const targets = rows
    .filter(
      ({ depth, code, mark }) =>
        depth === 0 && code !== "only in code" && mark?.kind !== "leaving" && mark?.kind !== "forgotten",
    )
    .map(({ target }) => target);
  if (targets.length === 0) fail("refused", "Nothing is left to move.");
  showDialog(<MoveDialog request={{ state, targets, toState: otherState(state) ?? state }} />);
}

const NEEDS: Partial<Record<MenuName, string>> = {
  Resource: "needs a suitable resource to be selected",
  Changes: "needs a staged change",
  Merge: "needs a comparison to which it applies",
};

const unavailable = (): Unavailable[] =>
  COMMAND_IDS.filter((id) => !isOffered(id)).map((id) => ({
    ...COMMANDS[id],
    needs: NEEDS[COMMANDS[id].menu] ?? "does not apply to what is on show",
  }));

const OFFERS: Record<CommandId, Offer> = {
  openFolder: () => async () => openPaths(await desktop.choose({ kind: "folders" })),
  openFile: () => async () => openPaths(await desktop.choose({ kind: "state-file" })),
  openMigration: () => async () => openPaths(await desktop.choose({ kind: "migration" })),
  openSample: () => async () => showOpened(await engine.openSample()),
  openCluster: () => () => showDialog(<OpenClusterDialog />),
  loadAll: () => Object.values(useEngine.getState().states).some(({ summary }) => !summary) && (() => engine.loadAll()),
  closeProject() {
    const path = shownState()?.project ?? useEngine.getState().projects.at(-1)?.path;
    return path !== undefined && (() => engine.closeProject({ path }));
  },
  settings: () => () => showDialog(<SettingsDialog />),
  shortcuts: () => () => showDialog(<ShortcutSheet />),

  resolveConflict: onState(resolveConflict, ({ localSides }) => localSides.length),
  restoreVersion: onState(openRestore),
  revertApply: onState(revertLast),
  refresh: onState(({ id }) => engine.load({ state: id, again: true }), Boolean),
  compareFile: onState(compareWithFile),
  compareState: onState(
    (state) => showDialog(<CompareStateDialog state={state} first={otherState(state.id) ?? ""} />),
    ({ id, summary }) => summary && otherState(id),
  ),
  pullToFile: onState(pullToFile, ({ summary }) => summary?.exists),
  suggestMoves: onState(
    () =>
      showDialog(
        <SuggestDialog
          initial={[
            ...new Set(
              usePanes.getState().panes.flatMap(({ state }) => (state && stateView(state)?.root ? [state] : [])),
            ),
          ]}
        />,
      ),
    isInRoot,
  ),
  moveEverything: onState(moveEverything, ({ id, summary }) => summary?.instances && otherState(id)),
  patternMove: onState(({ id }) => showDialog(<PatternDialog state={id} />)),
  importObject: onState((state) => {
    const [target] = activePane().selection.values();
    showDialog(<ImportDialog state={state} initial={target?.scope === "resource" ? formatTarget(target) : ""} />);
  }, isInRoot),
  rootSettings: onState(
    ({ root = "" }) => openRootSettings(root),
    ({ root }) => root,
  ),
  replaceProvider: onState(
    (state) => showDialog(<ProviderDialog state={state} />),
    ({ summary }) => summary?.instances,
  ),
  showLock: onState(openLock, ({ hasLock }) => hasLock),
  uploadFile: onState(
    ({ project, name }) => showDialog(<ConfigMapDialog project={project} existing={name} />),
    ({ project }) => parseNamespace(project),
  ),
  toggleReadOnly: onState(({ id, readOnly }) => engine.setReadOnly({ state: id, readOnly: !readOnly }), Boolean),
  newWorkspace: onState(({ root = "" }) => showDialog(<WorkspaceDialog root={root} />), hasWorkspaces),
  selectWorkspace: onState(
    ({ id }) => engine.selectWorkspace({ state: id }),
    ({ root, selected }) => root && !selected,
  ),
  deleteWorkspace: onState(
    ({ id }) => openReview({ kind: "delete", state: id }),
    ({ deletable }) => deletable,
  ),
  emptyState: onState(
    ({ id }) => openReview({ kind: "delete", state: id }),
    ({ root, remote, deletable, summary }) => (root || remote) && !deletable && summary?.instances,
  ),

  moveTo: onSelection(
    (selection) =>
      showDialog(<MoveDialog request={{ ...selection, toState: otherState(selection.state) ?? selection.state }} />),
    canMove,
  ),
  rename: onSelection(
    (selection) => showDialog(<MoveDialog request={{ ...selection, toState: selection.state }} isRename />),
    (targets) => targets.length === 1 && canMove(targets),
  ),
  rekey: onSelection(
    ({ state }, target) => target.scope !== "module" && showDialog(<RekeyDialog state={state} target={target} />),
    (targets) =>
      targets.length === 1 &&
      targets.every(
        (target) => target.scope === "resource" || (target.scope === "instance" && target.key !== undefined),
      ),
  ),
  withDependencies: onSelection(async (selection) => {
    const { active } = usePanes.getState();
    const more = await engine.withDependencies(selection);
    updatePane(active, {
      selection: new Map([...selection.targets, ...more].map((target) => [targetId(target), target])),
    });
  }),
  editJson: onSelection(
    ({ state }, target) => editInstance(state, target),
    (targets) => targets.length === 1 && targets.every(({ scope }) => scope === "instance" || scope === "object"),
  ),
  taint: onSelection((selection) => engine.stageTaint({ ...selection, tainted: true }), canTaint),
  untaint: onSelection((selection) => engine.stageTaint({ ...selection, tainted: false }), canTaint),
  copyAddress: onSelection(({ targets }) =>
    copy(targets.map(formatTarget).join("\n"), targets.length === 1 ? "the address" : "the addresses"),
  ),
  forget: onSelection(engine.stageForget),

  undo: () => staged().steps.length > 0 && (() => engine.undo()),
  redo: () => staged().redo !== undefined && (() => engine.redo()),
  discard: () => staged().steps.length > 0 && (() => engine.discard()),
  repeatChanges: () => staged().steps.length > 0 && (() => showDialog(<RepeatDialog />)),
  exportCode: () => staged().steps.length > 0 && (() => showDialog(<ExportDialog />)),
  review() {
    const { comparison } = useCompare.getState();
    if (comparison)
      return (
        comparison.entries.length > 0 &&
        !comparison.entries.some(({ undecided }) => undecided) &&
        (() => openReview({ kind: "merge" }))
      );
    return staged().steps.length > 0 && (() => openReview({ kind: "staged" }));
  },

  ...MERGE_OFFERS,

  search: () => () =>
    showDialog(
      <Palette commands={actionsOf(COMMAND_IDS.filter((id) => id !== "search"))} unavailable={unavailable()} />,
    ),
  goToSidebar: () =>
    useEngine.getState().projects.length > 0 && (() => focusSoon('nav [aria-current="true"]', "nav .workspace-name")),
  goToResources() {
    if (useCompare.getState().comparison) return () => focusSoon('main [role="listbox"]');
    return (
      shownState()?.summary &&
      (() => {
        showTab("resources");
        focusInPane(usePanes.getState().active, ".tree");
      })
    );
  },
  goToInspector: onSelection(() => focusSoon('aside [role="tab"][data-selected]', "aside button")),
  filter: onState(() => {
    showTab("resources");
    focusInPane(usePanes.getState().active, "input");
  }),
  togglePane: () => (isSplit() || shownState()) && (() => (isSplit() ? closePane(otherPane()) : showIn(1, undefined))),
  otherPane: () =>
    isSplit() &&
    (() => {
      focusInPane(otherPane(), ":is(.tree, .state-choices button)");
      activate(otherPane());
    }),
  showOutputs: onState(() => showTab("outputs")),
  showProblems: onState(() => showTab("problems")),
  showGraph: onState(() => showTab("graph")),
  showRun: onState(() => showTab("run"), isInRoot),
  showHistory: onState(() => showTab("history")),
};

const groupOf = (id: CommandId): string | undefined =>
  COMMAND_IDS.slice(0, COMMAND_IDS.indexOf(id) + 1).findLast((other) => COMMANDS[other].startsGroup);

function labelOf(id: CommandId): string {
  if (id === "toggleReadOnly") return shownState()?.readOnly ? "Mark writable" : "Mark read-only";
  return COMMANDS[id].label;
}

export const actionsOf = (ids: readonly CommandId[]): Action[] =>
  ids.flatMap((id) => {
    const run = OFFERS[id]();
    return run ? [{ label: labelOf(id), keys: keysOf(id), also: COMMANDS[id].also, group: groupOf(id), run }] : [];
  });

export const isOffered = (id: CommandId): boolean => Boolean(OFFERS[id]());

export const actionsFor = (menu: "State" | "Resource"): Action[] => actionsOf(commandsIn(menu));

export function runCommand(id: CommandId): void {
  const run = OFFERS[id]();
  if (run) void reporting(run);
}
