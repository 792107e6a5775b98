import { openPaths, showOpened } from "../../app/open.ts";
import { OpenClusterDialog } from "../../clusters/open-dialog.tsx";
import { engine } from "../../engine/connection.ts";
import { desktop } from "../../engine/desktop.ts";
import { useEngine } from "../../engine/store.ts";
import { SettingsDialog } from "../../settings/settings-dialog.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { type Offers, shownState } from "./offer.ts";

export const FILE_OFFERS: Offers<"File"> = {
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
};
