// Electron's security checklist, tried from inside the page against a server on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "./support/fixtures.ts";
import { scratch } from "./support/scratch.ts";
import type { Window } from "./support/window.ts";

const PAGE = "app://statecraft/index.html";

const test = base.extend<{ w: Window; site: string }>({
  w: async ({ launch }, use) => {
    const w = await launch();
    await expect(w.page.getByRole("heading", { name: "Statecraft" })).toBeVisible();
    await use(w);
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const requested: (string | undefined)[] = [];
    const server = createServer(({ url }, response) => {
      requested.push(url);
      response.writeHead(200, { "access-control-allow-origin": "*", connection: "close" }).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    server.close();
    expect(requested).toEqual([]);
  },
});

test("the page is sandboxed and isolated, and has no Node", async ({ w }) => {
  const preferences = await w.app.evaluate(({ webContents }) =>
    // Electron's types leave this method out.
    webContents.getAllWebContents().map((contents) => Reflect.get(contents, "getLastWebPreferences").call(contents)),
  );
  expect(preferences).toMatchObject([
    {
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      webSecurity: true,
      allowRunningInsecureContent: false,
      experimentalFeatures: false,
      webviewTag: false,
    },
  ]);
  const names = ["require", "process", "Buffer", "ipcRenderer", "desktop"];
  expect(await w.page.evaluate((all) => all.filter((name) => name in window), names)).toEqual(["desktop"]);
});

test("the content security policy stops inline scripts, eval and everything remote", async ({ w, site }) => {
  const violations = await w.page.evaluateHandle((url) => {
    const seen: string[] = [];
    document.addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) =>
      seen.push(`${effectiveDirective} ${blockedURI.startsWith("http") ? "remote" : blockedURI}`),
    );
    const add = (tag: string, properties: object) =>
      document.body.appendChild(Object.assign(document.createElement(tag), properties));
    add("script", { textContent: "document.title = 'ran'" });
    // The debugger's own code may call eval, but a timer's may not.
    setTimeout("document.title = 'ran'");
    for (const tag of ["script", "img", "iframe"]) add(tag, { src: url });
    add("link", { rel: "stylesheet", href: url });
    void fetch(url).catch(() => {});
    return seen;
  }, site);
  await expect
    .poll(async () => (await violations.jsonValue()).toSorted())
    .toEqual([
      "connect-src remote",
      "frame-src remote",
      "img-src remote",
      "script-src eval",
      "script-src-elem inline",
      "script-src-elem remote",
      "style-src-elem remote",
    ]);
  expect(await w.page.title()).toBe("Statecraft");
  for (const error of w.errors.splice(0)) expect(error).toMatch(/Content Security Policy/);
});

test("the page cannot navigate away", async ({ w, site }) => {
  const attempts = await w.app.evaluateHandle(({ webContents }) => {
    const seen: [string, boolean][] = [];
    webContents.getAllWebContents()[0]?.on("will-navigate", (event) => seen.push([event.url, event.defaultPrevented]));
    return seen;
  });
  for (const url of [site, "app://statecraft/other.html"]) {
    await w.page.evaluate((to) => location.assign(to), url);
    await expect.poll(() => attempts.evaluate((seen) => seen.at(-1))).toEqual([url, true]);
  }
  const file = pathToFileURL(join(scratch({ "page.html": "" }), "page.html")).href;
  await w.page.evaluate((to) => location.assign(to), file);
  await expect.poll(() => w.errors.splice(0)).toEqual([expect.stringContaining("Not allowed to load local resource")]);
  expect(await w.page.evaluate(() => location.href)).toBe(PAGE);
});

test("the page cannot open a window", async ({ w, site }) => {
  for (const url of [site, PAGE, "about:blank"]) expect(await w.page.evaluate((to) => window.open(to), url)).toBeNull();
  expect(await w.app.evaluate(({ webContents }) => webContents.getAllWebContents().length)).toBe(1);
});

test("permissions are denied, whether checked or requested", async ({ w }) => {
  const names = ["camera", "microphone", "geolocation", "notifications", "clipboard-read", "midi"];
  const states = await w.page.evaluate(
    (all) => Promise.all(all.map(async (name) => (await navigator.permissions.query({ name } as never)).state)),
    names,
  );
  expect(states).toEqual(names.map(() => "denied"));
  expect(await w.page.evaluate(() => Notification.requestPermission())).toBe("denied");
});

test("the app's scheme serves nothing outside the page's folder", async ({ w }) => {
  const statusOf = (path: string) =>
    w.app.evaluate(async ({ net }, url) => (await net.fetch(url)).status, `app://statecraft/${path}`);
  expect(await statusOf("index.html")).toBe(200);
  for (const path of ["../main/main.cjs", "..%2Fmain%2Fmain.cjs", "%2e%2e/main/main.cjs", "..\\main\\main.cjs"])
    expect(await statusOf(path), path).toBe(404);
});
