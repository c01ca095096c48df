import { arrow, centre } from "./canvas";
import { button, dialog, field, inspector, row, section, show } from "./forms";
import { expect, SHOP, test } from "./harness";

test("a pattern is picked from the tree, and says what it covers", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Parties", "Ledger");
  await button(page, "Add a topic to receive").click();
  const covered = field(inspector(page), "Covered topics").getByRole("listitem");
  const pattern = field(inspector(page), "Topic pattern");

  await page.getByRole("option", { name: "Stock.*", exact: true }).click();
  await expect(covered).toHaveText(["Stock.Reserved", "Stock.Low"]);
  await pattern.fill("Orders.#.Created");
  await expect(covered).toHaveText(["Orders.Created", "Orders.EU.Created"]);
  await pattern.fill("Orders.Lost");
  await expect(section(page, "Receives")).toContainText("Covers no declared topic");
  await pattern.fill("Orders..x");
  await expect(section(page, "Receives")).toContainText("is not valid");

  await pattern.fill("cancel");
  await pattern.press("ArrowDown");
  await pattern.press("Enter");
  await expect(pattern).toHaveValue("Orders.Cancelled");
  await pattern.press("Escape");
  await expect(pattern).toHaveValue("Orders.Cancelled");
  await field(inspector(page), "Let it send these too").check();
  await button(inspector(page), "Add").click();
  await expect
    .poll(harebell.exported)
    .toContain('send = ["Orders.Cancelled"]\nreceive = ["Payments.#", "Orders.Cancelled"]');

  await button(section(page, "Receives"), "Remove Payments.#").click();
  await expect.poll(harebell.exported).toContain('receive = ["Orders.Cancelled"]');
});

test("in a small window, the form stays in view while a pattern is typed", async ({ page, harebell }) => {
  await page.setViewportSize({ width: 1100, height: 700 });
  await harebell.open(SHOP);
  await show(page, "Parties", "Ledger");
  await button(page, "Add a topic to receive").click();
  const choices = field(inspector(page), "Topic tree").getByRole("option");
  await expect(choices.last()).not.toBeInViewport();
  await page.keyboard.press("ArrowUp");
  await expect(choices.last()).toBeInViewport();

  await page.keyboard.type("Stock.*");
  await expect(field(inspector(page), "Covered topics")).toContainText("Covers 2 topics");
  await expect(choices.first()).toBeInViewport();
  await expect(button(inspector(page), "Add")).toBeInViewport();
});

test("an inline condition is written, and then given a name", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Parties", "Ledger");
  await button(section(page, "Receives"), "Payments.#").click();
  await field(inspector(page), "Condition").selectOption("Write one here…");
  await expect(button(inspector(page), "Save")).toBeDisabled();
  await button(page, "Write rows…").click();
  await field(row(page, "Top row"), "JSONPath").fill("$.currency");
  await field(row(page, "Top row"), "Value").fill("EUR");
  await button(page, "Save subscription").click();
  await expect.poll(harebell.exported).toContain('when = { json = "$.currency", op = "=", value = "EUR" }');

  await button(section(page, "Receives"), /Payments.# if \$.currency/).click();
  await button(page, "Name it to reuse…").click();
  await expect(field(dialog(page), "Name")).toBeFocused();
  await page.keyboard.type("WorthChecking");
  await expect(dialog(page)).toContainText("There is already");
  await field(dialog(page), "Name").fill("Euro");
  await button(page, "Save subscription").click();
  await expect.poll(harebell.exported).toContain('{ topic = "Payments.#", when = "Euro" }');
  expect(await harebell.exported()).toContain('[conditions.Euro]\njson = "$.currency"');

  await show(page, "Conditions", "Euro");
  await button(section(page, "Used by"), "Ledger receives Payments.#").click();
  await expect(button(inspector(page), "Payments.# if Euro")).toBeFocused();
});

test("a topic's panel adds a receiver that does not exist yet", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await show(page, "Topics", "Stock");
  await button(page, "Add a receiver").click();
  await field(dialog(page), "Party").fill("Audit");
  await expect(dialog(page)).toContainText("Create and add");
  await page.keyboard.press("Enter");
  await expect.poll(harebell.exported).toContain('[parties.Audit]\nreceive = ["Stock.#"]');
});

test("a party is limited to groups, renamed, and forgets its old name", async ({ page, harebell }) => {
  await harebell.open(`${SHOP}\n[groups.Second]\nlocal = true\ninstance = "Two"\n`);
  await show(page, "Parties", "Ledger");
  await field(inspector(page), "Local").check();
  await field(inspector(page), "Second").check();
  await expect.poll(harebell.exported).toContain('groups = ["Local", "Second"]');

  await field(inspector(page), "Name").fill("Books");
  await page.keyboard.press("Tab");
  await expect(inspector(page)).toContainText("Was Ledger");
  await expect(field(inspector(page), "Description")).toBeFocused();
  await button(page, "Forget the old name").click();
  await expect(inspector(page)).not.toContainText("Was Ledger");
  expect(await harebell.exported()).not.toContain("Ledger");
});

test("a click on an arrow points out its subscription, and leaves the keyboard on the canvas", async ({
  page,
  harebell,
}) => {
  await harebell.open(SHOP);
  const { x, y } = await centre(arrow(page, "Warehouse sends Stock.*"));
  await page.mouse.click(x, y);
  await expect(inspector(page).locator("[data-sought]")).toHaveText("Stock.*");
  await expect(page.getByRole("application")).toBeFocused();
});
