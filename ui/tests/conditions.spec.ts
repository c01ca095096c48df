import type { Page } from "@playwright/test";
import { button, dialog, field, row, section, show } from "./forms";
import { expect, SHOP, test } from "./harness";

async function act(page: Page, name: string, action: string): Promise<void> {
  await button(page, `More for ${name.toLowerCase()}`).click();
  await page.getByRole("menuitem", { name: action }).click();
  await expect(page.getByRole("menu")).toHaveCount(0);
}

async function expectVerdicts(page: Page, verdicts: Record<string, string>): Promise<void> {
  for (const [name, verdict] of Object.entries(verdicts)) {
    await expect(row(page, name).getByRole("img")).toHaveAccessibleName(verdict);
  }
}

test("every kind of row is built", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await button(page, "New condition").click();
  await field(dialog(page), "Name").fill("Tree");
  const set = (name, label, choice) => field(row(page, name), label).selectOption(choice);
  const type = (name, label, text) => field(row(page, name), label).fill(text);

  await expect(field(row(page, "Top row"), "Operator").getByRole("option")).toHaveCount(13);
  await set("Top row", "Reads", "Header");
  await type("Top row", "Header name", "tier");
  await type("Top row", "Value", "gold");
  await set("Top row", "Operator", "in");
  await button(page, "Add value").click();
  await page.keyboard.type("1");
  await set("Top row", "Type of value 2", "number");
  await button(page, "Add value").click();
  await set("Top row", "Type of value 3", "boolean");

  await button(page, "Add group").click();
  await set("Row 2", "Combine", "xor");
  await type("Row 2.1", "JSONPath", "$.total");
  await set("Row 2.1", "Operator", ">");
  await type("Row 2.1", "Value", "9007199254740993");
  await button(page, "Add row").first().click();
  await set("Row 2.2", "Reads", "Body text");
  await set("Row 2.2", "Operator", "matches");
  await type("Row 2.2", "Value", "^[0-9]+$");

  await button(page, "Add row").last().click();
  await set("Row 3", "Reads", "XML node");
  await type("Row 3", "XPath", "/s:order/@rush");
  await type("Row 3", "Prefix 1", "s");
  await type("Row 3", "Namespace 1", "urn:shop");
  await set("Row 3", "Operator", "exists");
  await act(page, "Row 3", "Negate");

  await act(page, "Row 1", "Wrap in a group");
  await set("Row 1", "Combine", "any");
  await act(page, "Row 1.1", "Duplicate");
  await set("Row 1.2", "Reads", "Property");
  await set("Row 1.2", "Property", "sender");
  await set("Row 1.2", "Operator", "!=");
  await act(page, "Row 1.2", "Move up");
  await button(page, "Add row").last().click();
  await button(page, "Remove row 4").click();
  await button(dialog(page), "Add").click();
  await expect(dialog(page)).toHaveCount(0);

  expect(await harebell.exported()).toContain(`[conditions.Tree]
all = [
  { any = [{ property = "sender", op = "!=", value = "gold" }, { header = "tier", op = "in", value = ["gold", 1, true] }] },
  { xor = [{ json = "$.total", op = ">", value = 9007199254740993 }, { body = true, op = "matches", value = "^[0-9]+$" }] },
  { not = { xpath = "/s:order/@rush", namespaces = { s = "urn:shop" }, op = "exists" } },
]`);
});

test("a sample is tried row by row, and survives a restart with the draft", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Conditions", "WorthChecking");
  await expect(section(page, "Used by")).toContainText("Fraud");
  await button(page, "Edit rows…").click();
  const body = field(dialog(page), "Sample body");

  await body.fill("not JSON");
  await expectVerdicts(page, { "Top row": "Cannot be read", "Row 1": "Cannot be read" });
  await body.fill('{"total": 120}');
  await expectVerdicts(page, { "Top row": "Does not hold", "Row 1": "Does not hold" });
  await expect(row(page, "Row 1")).toContainText("Found 120");
  await dialog(page).getByText("Headers").click();
  await field(dialog(page), "Header 1").fill("channel");
  await field(dialog(page), "Its value 1").fill("phone");
  await expectVerdicts(page, { "Top row": "Holds", "Row 1": "Does not hold", "Row 2": "Holds" });
  await field(row(page, "Row 1"), "Value").fill("100");
  await expectVerdicts(page, { "Row 1": "Holds" });

  await page.reload();
  await button(section(page, "Not saved yet"), /^WorthChecking/).click();
  await button(page, "Edit rows…").click();
  await expect(field(row(page, "Row 1"), "Value")).toHaveValue("100");
  await expectVerdicts(page, { "Row 1": "Holds", "Row 2": "Holds" });
  expect(await harebell.exported()).toBe(SHOP);
  await button(page, "Save").click();
  await expect.poll(harebell.exported).toBe(SHOP.replace("value = 500", "value = 100"));
});

test("a row that is not valid says why, and is not saved", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Conditions", "WorthChecking");
  await button(page, "Edit rows…").click();
  await field(row(page, "Row 1"), "Value").fill("1,000");
  await expect(row(page, "Row 1")).toContainText("Write a number");
  await expect(button(page, "Save")).toBeDisabled();

  await field(row(page, "Row 1"), "Value").fill("1000");
  await field(row(page, "Row 1"), "JSONPath").fill("total");
  await expect(row(page, "Row 1")).toContainText("is not a JSONPath");
  await button(page, "Save").click();
  await expect(dialog(page).getByRole("alert")).toContainText("Row 1 is not valid");
  await button(page, "Discard changes").click();
  await expect(field(row(page, "Row 1"), "JSONPath")).toHaveValue("$.total");
  expect(await harebell.exported()).toBe(SHOP);
});
