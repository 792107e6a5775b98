import { openPaths, showOpened } from "../../app/open.ts";
import { OpenClusterDialog } from "../../clusters/open-dialog.tsx";
import { engine } from "../../engine/connection.ts";
import { desktop } from "../../engine/desktop.ts";
import { isUnread, useEngine, wasStopped } from "../../engine/store.ts";
import { SettingsDialog } from "../../settings/settings-dialog.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { type Offers, shownState } from "./offer.ts";

const allStates = () => Object.values(useEngine.getState().states);
const beingRead = () => allStates().filter(({ remote, reading }) => remote && reading);

/** A state that a pane asked for is read apart from those in the background. */
const stopReading = () =>
  Promise.all([engine.cancelLoading({}), ...beingRead().map(({ id }) => engine.cancelLoading({ state: id }))]);

export const FILE_OFFERS: Offers<"File"> = {
  openFolder: () => async () => openPaths(await desktop.choose({ kind: "folders" })),
  openFile: () => async () => openPaths(await desktop.choose({ kind: "state-file" })),
  openMigration: () => async () => openPaths(await desktop.choose({ kind: "migration" })),
  openSample: () => async () => showOpened(await engine.openSample()),
  openCluster: () => () => showDialog(<OpenClusterDialog />),
  loadAll: () => allStates().some((state) => isUnread(state) || wasStopped(state)) && (() => engine.loadAll()),
  stopReading: () => (useEngine.getState().loading !== undefined || beingRead().length > 0) && stopReading,
  closeProject() {
    const path = shownState()?.project ?? useEngine.getState().projects.at(-1)?.path;
    return path !== undefined && (() => engine.closeProject({ path }));
  },
  settings: () => () => showDialog(<SettingsDialog />),
};
