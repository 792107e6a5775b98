import { type BrowserWindow, dialog } from "electron";
import type { Choice } from "../../shared/api/desktop.ts";

const FILTERS = [
  { name: "State files", extensions: ["tfstate", "backup", "json"] },
  { name: "All files", extensions: ["*"] },
];

export async function choose(window: BrowserWindow, choice: Choice): Promise<string[]> {
  if (choice.kind === "save") {
    const { canceled, filePath } = await dialog.showSaveDialog(window, { defaultPath: choice.name, filters: FILTERS });
    return canceled ? [] : [filePath];
  }
  const { filePaths } = await dialog.showOpenDialog(
    window,
    choice.kind === "folders"
      ? { properties: ["openDirectory", "multiSelections"] }
      : {
          properties: ["openFile"],
          filters: choice.kind === "migration" ? [{ name: "Migrations", extensions: ["hcl", "json"] }] : FILTERS,
        },
  );
  return filePaths;
}
