import { contextBridge, ipcRenderer, webUtils } from "electron";
import { type Desktop, ENGINE_PORT } from "../../shared/api/desktop.ts";

// A port cannot cross the context bridge, but it can be posted.
ipcRenderer.on("engine-port", ({ ports }) => window.postMessage(ENGINE_PORT, location.origin, ports));

const desktop: Desktop = {
  isMac: process.platform === "darwin",
  connect: () => ipcRenderer.send("connect"),
  choose: (choice) => ipcRenderer.invoke("choose", choice),
  copy: (text) => ipcRenderer.send("copy", text),
  openLink: (address) => ipcRenderer.send("open-link", address),
  setTheme: (theme) => ipcRenderer.send("set-theme", theme),
  offerCommands: (commands) => ipcRenderer.send("offer-commands", commands),
  lastLayout: () => ipcRenderer.invoke("last-layout"),
  saveLayout: (text) => ipcRenderer.send("save-layout", text),
  pathOf: (file) => webUtils.getPathForFile(file),
  onCommand: (run) => void ipcRenderer.on("command", (_, command) => run(command)),
  onOpen: (open) => void ipcRenderer.on("open", (_, paths) => open(paths)),
  onEngineRestart: (reconnect) => void ipcRenderer.on("engine-restarted", () => reconnect()),
};

contextBridge.exposeInMainWorld("desktop", desktop);
