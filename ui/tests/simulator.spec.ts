import { command } from "./canvas";
import { button, dialog, dock, enter, field, inspector, section, showTab } from "./forms";
import { expect, SHOP, test } from "./harness";

test("the simulator says who gets a sample, and what decided", async ({ page, harebell }) => {
  await harebell.open(
    `${SHOP.replace("[parties.Warehouse]\n", '$&groups = ["Local"]\n')}\n[groups.Edge]\nlocal = true\ninstance = "Edge"\n`,
  );
  await showTab(page, "Simulator");
  const summary = field(dock(page), "Routing").getByRole("status");
  const party = (name) => button(dock(page), new RegExp(`^${name} `));

  await field(dock(page), "Sample body").fill('{"total": 120}');
  await expect(summary).toHaveText("Billing and Warehouse get it.");
  await expect(party("Fraud")).toContainText("Filtered out");
  await expect(party("Ledger")).toContainText("No match");
  await party("Fraud").click();
  await expect(dock(page)).toContainText("$.total >= 500 Found 120 · decides");
  await button(dock(page), "Orders.#").click();
  await expect(button(inspector(page), "Orders.# if WorthChecking")).toBeFocused();

  await field(dock(page), "Sample body").fill("<b>not JSON</b>");
  await expect(party("Fraud")).toContainText("Fails");
  await field(dock(page), "Sample body").fill('{"total": 620}');
  await field(dock(page), "Group").selectOption("Edge");
  await expect(summary).toHaveText("Billing and Fraud get it.");

  await field(dock(page), "Sender").fill("Led");
  await page.getByRole("option", { name: "Ledger" }).click();
  await expect(party("Ledger").first()).toContainText("Refused");
  await expect(party("Billing")).toContainText("Not sent");
});

test("a routing test is saved, broken, mended, loaded, updated, renamed and removed", async ({
  page,
  harebell,
}) => {
  await harebell.open(SHOP);
  await showTab(page, "Simulator");
  await field(dock(page), "Sample body").fill('{"total": 620}');
  await dock(page).getByText("Properties").click();
  await field(dock(page), "type").fill("order");
  await button(page, "Save as test…").click();
  await expect(field(dialog(page), "Fraud")).toBeChecked();
  await enter(field(dialog(page), "Name"), "Large");
  await expect(dock(page)).toContainText("1 passing");
  expect(await harebell.exported()).toContain('properties = { type = "order" }');

  await harebell.cli("unsubscribe", "Warehouse", "Orders.#");
  await expect(dock(page)).toContainText("1 failing");
  await command(page, "Run routing tests");
  await expect(page.locator(".toasts")).toContainText("Failing: 1 of 1 routing test");
  await button(dock(page), /^Fails Large/).click();
  await expect(section(page, "Should reach")).toContainText("Warehousedoes not get it");
  await field(inspector(page), "Warehouse").uncheck();
  await expect(dock(page)).toContainText("1 passing");

  await showTab(page, "Simulator");
  await field(dock(page), "Sample body").fill("{}");
  await button(page, "Edit in the simulator").click();
  await expect(field(dock(page), "Sample body")).toHaveValue('{"total": 620}');
  await button(page.locator(".toast"), "Undo").click();
  await expect(field(dock(page), "Sample body")).toHaveValue("{}");
  await button(page, "Update test…").click();
  await field(dialog(page), "Fraud").uncheck();
  await button(dialog(page), "Save").click();
  await expect.poll(harebell.exported).toContain('body = "{}"\nreceivers = ["Billing"]');

  await enter(field(inspector(page), "Name"), "Empty order");
  await showTab(page, "Tests");
  await button(page, "Remove Empty order").click();
  await expect.poll(harebell.exported).not.toContain("[tests");
});
