// Loaded through NODE_OPTIONS, because `statecraft` passes no flags on to Electron.
if (process.versions.electron && process.type === "browser")
  process.once("loaded", () => require("electron").app.commandLine.appendSwitch("remote-debugging-port", "0"));
