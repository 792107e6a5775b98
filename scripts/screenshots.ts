// Regenerates the pictures in the docs from the real app and its sample project.
import { removeScratch, scratch } from "../e2e/support/scratch.ts";
import { Window } from "../e2e/support/window.ts";

const w = await Window.launch(scratch());
const [network, data] = ["network / prod", "platform/data / default"];

async function shoot(name: string): Promise<void> {
  await w.page.waitForTimeout(800);
  await w.page.screenshot({ path: `docs/images/${name}.png` });
}

await w.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setContentSize(1440, 700));
await w.page.emulateMedia({ colorScheme: "dark" });
await w.page.getByText("Try the sample project").click();
await w.row(network, "module.vpc").dblclick();
await w.row(network, "module.vpc.aws_subnet.private").dblclick();
await w.show(data, "beside");
await w.drag(w.row(network, "aws_s3_bucket.exports"), w.pane(data).getByRole("tree"));
await w.row(data, "module.orders").dblclick();
await w.hold(w.row(network, "aws_db_instance.orders"), w.row(data, "module.orders.aws_security_group.db"));
await shoot("move");
await w.page.mouse.up();
await w.button("Discard").click();

await w.page.emulateMedia({ colorScheme: "light" });
await w.button("conflict").click();
await w.entry("aws_instance.worker").click();
await shoot("conflict");

await w.app.close();
removeScratch();
