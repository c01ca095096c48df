import { command } from "./canvas";
import { button, dialog, enter, field, inspector, section, show } from "./forms";
import { expect, SHOP, test } from "./harness";

const TWO_GROUPS = `${SHOP}\n[groups.Staging]\nlocal = true\ninstance = "Staging"\n`;

test("a property is checked as it is typed, saved, and reset", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Topics", "Orders");
  const lifetime = field(inspector(page), "Time to live");
  await expect(lifetime).toHaveAccessibleDescription(/Default: 1d/);
  await lifetime.fill("soon");
  await expect(lifetime).toHaveAttribute("aria-invalid", "true");
  await enter(lifetime, "2 hours");
  await expect(lifetime).toHaveValue("2h");

  await expect(field(inspector(page), "Replicas")).toHaveCount(0);
  await field(inspector(page), "Queue type").selectOption("quorum");
  await inspector(page).getByText("General").click();
  await enter(field(inspector(page), "Replicas"), "4");
  await expect.poll(harebell.exported).toContain("quorum_size = 4");
  await button(page, "Reset Replicas").click();
  await expect.poll(harebell.exported).not.toContain("quorum_size");
});

test("a preset says what it sets before it sets it, for all groups or one", async ({ page, harebell }) => {
  await harebell.open(TWO_GROUPS);
  await show(page, "Topics", "Orders");
  await button(page, "Ordered").click();
  await expect(field(inspector(page), "Presets")).toContainText("Prefetch1");
  expect(await harebell.exported()).not.toContain("prefetch");
  await button(page, "Apply Ordered").click();
  await expect(button(page, "Ordered is in effect")).toBeVisible();
  expect(await harebell.exported()).toContain("prefetch = 1\n");

  await field(inspector(page), "Show transport for").selectOption("Staging");
  await button(page, "Fast").click();
  await button(page, "Apply Fast in Staging").click();
  await expect.poll(harebell.exported).toMatch(/\[groups.Staging.topics.Orders\][^[]*prefetch = 200/);
});

test("overrides are edited side by side", async ({ page, harebell }) => {
  await harebell.open(TWO_GROUPS);
  await show(page, "Topics", "Payments");
  await command(page, "Compare transport", "Payments");
  await expect(dialog(page).getByLabel(/ in Staging$/)).toHaveCount(1 + 27);
  const lifetime = field(dialog(page), "Time to live in Staging");
  await expect(lifetime).toHaveAttribute("placeholder", "(7d)");
  await lifetime.fill("3h");
  await lifetime.press("Escape");
  await expect(lifetime).toHaveValue("");
  await enter(lifetime, "1h");
  await field(dialog(page), "Persistent in Local").selectOption("off");
  await expect.poll(harebell.exported).toContain("[groups.Local.topics.Payments]\npersistent = false");
  expect(await harebell.exported()).toContain('[groups.Staging.topics.Payments]\ntime_to_live = "1h"');

  await dialog(page).getByText("Only those set").click();
  await expect(dialog(page).getByLabel(/ in Staging$/)).toHaveCount(1 + 3);
  await button(page, "Done").click();
  await expect(inspector(page)).toContainText("Staging: 1h");

  await show(page, "Deployment groups", "Staging");
  await button(page, "Clear the overrides of Payments").click();
  await expect.poll(harebell.exported).not.toContain("groups.Staging.topics");
});

test("the broker objects follow the design", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Topics", "Payments");
  const objects = section(page, "On the broker");
  await objects.getByText("Harebell.DemoShop.Payments_QuorumPolicy").click();
  await expect(objects.getByText("604800000")).toBeVisible();
  await expect(objects).not.toContainText("_Retry");
  await button(page, "Safe").click();
  await button(page, "Apply Safe").click();
  await expect(objects).toContainText("Harebell.DemoShop.Payments.Ledger_Retry");

  await show(page, "Parties", "Fraud");
  await expect(objects).toContainText("Harebell.DemoShop.Orders.Fraud_DeadLetters");
  await expect(objects).not.toContainText("Billing");
});
