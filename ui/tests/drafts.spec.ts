// A form is being typed in while the command line or another window saves.

import { button, dialog, dock, enter, field, inspector, row, section, show, showTab } from "./forms";
import { expect, SHOP, test } from "./harness";

const CONTEST = "Changed elsewhere while you were editing";

test("a change to the same value is put to the user, and one to another is not", async ({
  page,
  harebell,
}) => {
  await harebell.open(SHOP);
  await show(page, "Topics", "Orders");
  const lifetime = field(inspector(page), "Time to live");

  await lifetime.fill("2h");
  await harebell.cli("topic", "set", "Orders", "prefetch", "7");
  await lifetime.press("Enter");
  await expect.poll(harebell.exported).toMatch(/time_to_live = "2h"[^[]*prefetch = 7/);

  await lifetime.fill("3h");
  await harebell.cli("topic", "set", "Orders", "time_to_live", "9h");
  await lifetime.press("Enter");
  await expect(inspector(page).getByRole("alert")).toContainText("It is now: 9h");
  await expect(lifetime).toHaveValue("3h");
  await lifetime.blur();
  await button(page, "Use theirs").click();
  await expect(lifetime).toHaveValue("9h");

  await lifetime.fill("4h");
  await harebell.cli("topic", "set", "Orders", "time_to_live", "8h");
  await button(page, "Keep mine").click();
  await expect.poll(harebell.exported).toContain('time_to_live = "4h"');
  await expect(inspector(page)).not.toContainText(CONTEST);
});

test("a subscription's form follows it when an earlier one is removed", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Parties", "Billing");
  await button(inspector(page), "Orders.Cancelled").click();
  await field(inspector(page), "Topic pattern").fill("Stock.Low");
  await harebell.cli("unsubscribe", "Billing", "Orders.#.Created");
  await harebell.cli("subscribe", "Billing", "Orders.EU.#");
  await button(inspector(page), "Save").click();
  await expect.poll(harebell.exported).toContain('receive = ["Stock.Low", "Orders.EU.#"]');

  await button(inspector(page), "Stock.Low").click();
  await field(inspector(page), "Topic pattern").fill("Stock.#");
  await harebell.cli("unsubscribe", "Billing", "Stock.Low");
  await expect(inspector(page).getByRole("alert")).toContainText("It is now: removed");
  await button(page, "Keep mine").click();
  await button(inspector(page), "Add").click();
  await expect.poll(harebell.exported).toContain('receive = ["Orders.EU.#", "Stock.#"]');
});

test("two windows edit one condition", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  const other = await harebell.openAnother();
  for (const [window, value] of [
    [page, "100"],
    [other, "900"],
  ] as const) {
    await show(window, "Conditions", "WorthChecking");
    await button(window, "Edit rows…").click();
    await field(row(window, "Row 1"), "Value").fill(value);
  }
  await button(other, "Save").click();
  await expect(dialog(page)).toContainText("It is now: $.total >= 900");
  await expect(button(page, "Save")).toBeDisabled();
  await expect(field(row(page, "Row 1"), "Value")).toHaveValue("100");
  await button(page, "Keep mine").click();
  await button(page, "Save").click();
  await expect.poll(harebell.exported).toContain("value = 100 ");
});

test("keeping a group's draft keeps their other settings", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Deployment groups", "Local");
  await field(inspector(page), "Protected").click();
  await harebell.cli("group", "set", "Local", "--prefix", "Acme");
  await expect(inspector(page).getByRole("alert")).toContainText("prefix = Acme");
  await button(page, "Keep mine").click();
  await button(inspector(page), "Save").click();
  await expect.poll(harebell.exported).toMatch(/protected = true[^[]*prefix = "Acme"/);
});

test("what was typed outlives its element", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Parties", "Ledger");
  await field(inspector(page), "Description").fill("A long thought");
  await harebell.cli("party", "remove", "Ledger");
  await expect(section(page, "Not saved yet")).toContainText("A long thought");
  await expect(field(inspector(page), "Description")).not.toBeFocused();
  await button(page, "Discard Ledger: Description").click();
  await expect(section(page, "Not saved yet")).toHaveCount(0);
});

test("a routing test that changed since it was loaded is replaced only knowingly", async ({
  page,
  harebell,
}) => {
  const tested = (topic) => `${SHOP}\n[tests.Paid]\ntopic = "${topic}"\nreceivers = ["Ledger"]\n`;
  await harebell.open(tested("Payments.Captured"));
  await showTab(page, "Tests");
  await button(page, "Load Paid in the simulator").click();
  await field(dock(page), "Sample body").fill("mine");
  await button(page, "Update test…").click();
  await harebell.import(tested("Payments.Refunded"));
  await expect(dialog(page)).toContainText("It now sends to Payments.Refunded");
  await button(page, "Replace theirs").click();
  await expect.poll(harebell.exported).toContain('topic = "Payments.Captured"\nbody = "mine"');
});

test("names typed without a pause are each saved", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Topics", "Stock");
  await field(inspector(page), "New subtopic").pressSequentially("A\nB\nC\n");
  await expect.poll(harebell.exported).toContain('["Reserved", "Low", "A", "B", "C"]');
  await enter(field(inspector(page), "New subtopic"), "B");
  await expect(section(page, "Subtopics")).toContainText("already");
  await expect(field(inspector(page), "New subtopic")).toHaveValue("B");
});
