import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { BrowserWindow, nativeImage, nativeTheme, protocol, session } from "electron";
import icon from "../../assets/icons/256x256.png?inline";
import { isInside } from "../engine/files.ts";
import { lastPlacement, rememberPlacement } from "./window-bounds.ts";

const PAGE = "app://statecraft/index.html";
const PAGE_FOLDER = join(import.meta.dirname, "../renderer");

// Monaco sets inline styles.
const POLICY =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "app", privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

async function servePage({ url }: Request): Promise<Response> {
  const path = join(PAGE_FOLDER, new URL(url).pathname);
  const body = isInside(path, PAGE_FOLDER) ? await readFile(path).catch(() => undefined) : undefined;
  const headers = {
    "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    "content-security-policy": POLICY,
  };
  return body ? new Response(body, { headers }) : new Response(null, { status: 404 });
}

export function createWindow(): BrowserWindow {
  protocol.handle("app", servePage);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);

  const { bounds, isMaximized } = lastPlacement();
  const window = new BrowserWindow({
    title: "Statecraft",
    icon: nativeImage.createFromDataURL(icon),
    ...bounds,
    minWidth: 960,
    minHeight: 560,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#15161b" : "#ffffff",
    webPreferences: {
      preload: join(import.meta.dirname, "../preload/preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  if (isMaximized) window.maximize();
  rememberPlacement(window);
  window.webContents.setWindowOpenHandler(() => ({ action: "deny" }));
  window.webContents.on("will-navigate", (event) => event.url === PAGE || event.preventDefault());
  void window.loadURL(PAGE);
  return window;
}
