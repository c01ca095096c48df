import { command } from "./canvas";
import { connect, figure, ORDERS, rows, send } from "./clients";
import { main, showView, topBar } from "./deploying";
import { button, dialog, field, inspector } from "./forms";
import { expect, test } from "./harness";
import { showMonitor } from "./monitoring";

test("a group with no broker is made in the window, and every view reads right", async ({
  page,
  harebell,
}) => {
  await harebell.open(ORDERS);
  await button(inspector(page), /^(New|Add) .*group/).click();
  await field(dialog(page), "Name").fill("Desk");
  await dialog(page).getByText("In memory").click();
  await button(dialog(page), "Add").click();
  await expect(dialog(page)).toHaveCount(0);
  await command(page, "Switch group", "Switch to Desk");
  await expect(topBar(page)).toContainText("In memory · no broker");
  expect(await harebell.exported()).toContain('[groups.Desk.topics.Orders]\nkind = "memory"');

  await harebell.cli("topic", "add", "Returns");
  await button(inspector(page), "Put every topic in memory").click();
  await expect.poll(harebell.exported).toContain('[groups.Desk.topics.Returns]\nkind = "memory"');

  await showView(page, "Deploy");
  await expect(main(page)).toContainText("Desk has no broker");
  await button(page, "Try it in Test").click();
  const storefront = await connect(page, "Storefront");
  await send(storefront, "{}", 37);
  await expect(figure(storefront, "Sent")).toHaveText("37");

  await showMonitor(page, "Queues");
  const billing = rows(page).filter({
    has: page.getByTitle("Harebell.Shop.Orders.Billing", { exact: true }),
  });
  await button(page, /^Columns/).click();
  await page.getByRole("menuitemcheckbox", { name: "Type" }).check();
  await page.keyboard.press("Escape");
  await expect(billing).toContainText("memory");
  await expect(billing.getByText("37", { exact: true }).first()).toBeVisible();
  await showView(page, "Design");
  await expect(page.locator(".card").filter({ hasText: "Billing" })).toContainText("37");
  await showView(page, "Failed");
  await expect(main(page)).toContainText("No failed messages");
  await expect(button(page, "Collect now")).toHaveCount(0);
});
