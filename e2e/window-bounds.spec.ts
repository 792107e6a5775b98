import { expect, test } from "./support/fixtures.ts";
import { writeFiles } from "./support/scratch.ts";
import type { Window } from "./support/window.ts";

const boundsOf = ({ app }: Window) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds());

const workAreaOf = ({ app }: Window) => app.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea);

test("the window opens at the size and place where it was closed", async ({ launch }) => {
  const first = await launch();
  const area = await workAreaOf(first);
  const bounds = { x: area.x + 12, y: area.y + 16, width: 1000, height: 600 };
  await first.app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]?.setBounds(to), bounds);
  await expect.poll(() => boundsOf(first)).toEqual(bounds);
  await first.app.close();

  expect(await boundsOf(await launch())).toEqual(bounds);
});

test("a window from a screen that is gone comes back into view", async ({ home, launch }) => {
  writeFiles(home, { "window/bounds.json": JSON.stringify({ x: -30_000, y: -30_000, width: 1000, height: 600 }) });
  const w = await launch();
  const { x, y } = await workAreaOf(w);
  expect(await boundsOf(w)).toEqual({ x, y, width: 1000, height: 600 });
});

for (const saved of ['{"x": 1', '{"x": 0, "y": 0, "width": 1e99, "height": "tall"}']) {
  test(`damaged bounds are ignored: ${saved}`, async ({ home, launch }) => {
    writeFiles(home, { "window/bounds.json": saved });
    const w = await launch();
    const { width, height } = await workAreaOf(w);
    expect(await boundsOf(w)).toMatchObject({ width: Math.min(1440, width), height: Math.min(860, height) });
  });
}
