// Drives the real app in real Electron, as a user would.
import { join } from "node:path";
import { _electron, type ElectronApplication, expect, type Locator, type Page } from "@playwright/test";

export const APP_FOLDER = join(import.meta.dirname, "../..");

export class Window {
  readonly errors: string[] = [];
  readonly app: ElectronApplication;
  readonly page: Page;

  constructor(app: ElectronApplication, page: Page) {
    this.app = app;
    this.page = page;
    page.setDefaultTimeout(15_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  static async launch(home: string, paths: string[] = [], env: Record<string, string> = {}): Promise<Window> {
    const app = await _electron.launch({
      args: [APP_FOLDER, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), ...paths],
      env: {
        ...(process.env as Record<string, string>),
        STATECRAFT_HOME: home,
        STATECRAFT_KEY_STORE: "file",
        TERM: "dumb",
        ...env,
      },
    });
    return new Window(app, await app.firstWindow());
  }

  button = (name: string | RegExp, within: Page | Locator = this.page): Locator =>
    within.getByRole("button", { name, exact: true });
  pane = (label: string): Locator => this.page.getByRole("region", { name: label, exact: true });
  row = (label: string, address: string): Locator =>
    this.pane(label).getByRole("treeitem", { name: address, exact: true });
  workspace = (label: string): Locator =>
    this.page.getByRole("navigation").getByRole("listitem", { name: label, exact: true });
  value = (path: string): Locator => this.page.locator(`[data-value="${path}"]`);
  entry = (address: string): Locator =>
    this.page.getByRole("option").filter({ has: this.page.getByTitle(address, { exact: true }) });

  get dialog(): Locator {
    return this.page.locator(".modal");
  }

  get inspector(): Locator {
    return this.page.getByRole("complementary", { name: "Inspector" });
  }

  get bar(): Locator {
    return this.page.locator("footer");
  }

  async show(label: string, where?: "beside"): Promise<void> {
    await this.workspace(label)
      .locator(".workspace-name")
      .click({ modifiers: where ? ["ControlOrMeta"] : [], position: { x: 24, y: 12 } });
    await expect(this.pane(label)).toBeVisible();
  }

  /** Presses the mouse on one thing and holds it over another. */
  async hold(from: Locator, over: Locator): Promise<void> {
    // Rows that only the code has arrive later, and may move the others.
    await over.waitFor();
    await from.hover();
    await this.page.mouse.down();
    const box = await over.boundingBox();
    if (!box) throw new Error("The drop target is not on screen.");
    // The lower part of a tree is its empty space.
    const [x, y] = [box.x + box.width / 2, box.y + Math.max(box.height / 2, box.height - 40)];
    await this.page.mouse.move(x - 6, y, { steps: 6 });
    await this.page.mouse.move(x, y, { steps: 3 });
    await expect(this.page.locator(".drag-hint:not(.plain)")).toBeVisible();
  }

  async drag(from: Locator, to: Locator): Promise<void> {
    await this.hold(from, to);
    await this.page.mouse.up();
  }

  async menu(opener: Locator, item: string): Promise<void> {
    await opener.click({ button: "right" });
    await this.page.getByRole("menuitem", { name: item }).first().click();
  }

  /** Through the palette, by keyboard alone. */
  async command(name: string): Promise<void> {
    await expect(this.dialog).toBeHidden();
    await this.page.keyboard.press("ControlOrMeta+k");
    await expect(this.dialog.getByRole("combobox")).toBeFocused();
    await this.page.keyboard.insertText(`>${name}`);
    await expect(this.dialog.getByRole("option", { selected: true })).toContainText(name);
    await this.page.keyboard.press("Enter");
  }

  /** Native file dialogs cannot be driven, so the next ones are answered with this path. */
  async answerFileDialog(path: string): Promise<void> {
    await this.app.evaluate(({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
  }

  async killEngine(): Promise<void> {
    await this.app.evaluate(({ app }) => {
      const engine = app.getAppMetrics().find(({ name }) => name === "Statecraft engine");
      if (engine) process.kill(engine.pid, "SIGKILL");
    });
  }

  /** Confirms the open review, and dismisses the report. */
  async confirm(action = "Apply"): Promise<void> {
    await this.button(action, this.dialog).click();
    await this.button("Done", this.dialog).click();
  }

  /** With `unproven`, it does not wait for the code to match. */
  async review(plan?: "unproven"): Promise<void> {
    await this.button("Review and apply").click();
    if (plan) await this.dialog.getByLabel("Apply without a passing plan").check();
  }

  async applyStaged(plan?: "unproven"): Promise<void> {
    await this.review(plan);
    await this.confirm();
  }
}
