// The main job: a design is drawn from first start, with nothing but the pointer and the keyboard.

import type { Locator, Page } from "@playwright/test";
import { arrow, canvas, card, centre, command, downloaded, drag, type } from "./canvas";
import { button, dialog, dock, enter, field, inspector, row, section, showSolution } from "./forms";
import { expect, SHOP, test } from "./harness";

const TOPICS = [
  ["Orders", "What customers do at the checkout", "Created\nCancelled\nEU.Created\n"],
  ["Payments", "Money that has moved", "Captured\nRefunded\n"],
  ["Stock", "News from the shelves, which is soon out of date", "Reserved\nLow\n"],
];

const PARTIES = [
  ["Storefront", "Takes orders and shows what is in stock"],
  ["Billing", "Charges the customer. It rejects an order whose currency it does not know"],
  ["Fraud", "Takes a second look at large orders and those made by phone"],
  ["Warehouse", "Picks and packs, slowly. It rejects an order with no postcode"],
  ["Ledger", "Books every payment"],
  ["Purchasing", "Never runs, so its messages expire"],
];

test("the shop is built by pointer and keyboard, and exports as the example", async ({ page, harebell }) => {
  test.slow();
  const panel = inspector(page);
  const title = (name) => card(page, name).first().locator(".card-title");

  async function add(kind: string, name: string, description: string): Promise<void> {
    await canvas(page).press(kind[0]);
    await type(page, `Name of the new ${kind}`, name);
    await expect(field(panel, "Name")).toHaveValue(name);
    await enter(field(panel, "Description"), description);
  }

  async function connect(party: string, direction: string, topic: string): Promise<void> {
    await canvas(page).press("0");
    // Hovering waits until the card has stopped moving.
    await title(party).hover();
    const [from, to] = direction === "sends" ? [party, topic] : [topic, party];
    await drag(page, await centre(title(from)), await centre(title(to)));
    await expect(arrow(page, `${party} ${direction} ${topic}.#`)).toBeAttached();
    await expect(field(panel, "Name")).toHaveValue(party);
  }

  async function narrow(list: string, pattern: string, change: () => Promise<unknown>): Promise<void> {
    await button(section(page, list), pattern).click();
    await change();
    await button(panel, "Save").click();
    await expect(field(panel, "Topic pattern")).toHaveCount(0);
  }
  const pick = (pattern) => () => page.getByRole("option", { name: pattern, exact: true }).click();

  await harebell.open();
  await button(page, "Start an empty solution").click();
  await type(page, "Name", "DemoShop");
  await enter(field(panel, "Name"), "Demo Shop");
  await enter(field(panel, "Description"), "A web shop, from the order to the ledger");

  for (const [name, description, subtopics] of TOPICS) {
    await add("topic", name, description);
    await field(panel, "New subtopic").pressSequentially(subtopics);
  }
  await enter(field(panel, "Time to live"), "30 s");
  await panel.getByText("Limits").click();
  await enter(field(panel, "Most messages"), "10000");
  await canvas(page).press("0");
  await title("Payments").click();
  await field(panel, "Queue type").selectOption("quorum");
  await enter(field(panel, "Time to live"), "7 days");
  await title("Orders").click();
  await panel.getByText("Publish").click();
  await field(panel, "Must be routable").click();

  await showSolution(page);
  await button(panel, "New condition").click();
  await field(dialog(page), "Name").fill("WorthChecking");
  await field(row(page, "Top row"), "JSONPath").fill("$.total");
  await field(row(page, "Top row"), "Operator").selectOption("is at least");
  await field(row(page, "Top row"), "Value").fill("500");
  await button(page, "Add row").click();
  await field(row(page, "Top row"), "Combine").selectOption("Any of");
  await field(row(page, "Row 2"), "Reads").selectOption("Header");
  await field(row(page, "Row 2"), "Header name").fill("channel");
  await enter(field(row(page, "Row 2"), "Value"), "phone");
  await expect(dialog(page)).toHaveCount(0);

  for (const [name, description] of PARTIES) await add("party", name, description);
  const hint = page.getByText(/^Drag a (party|topic) onto/);
  await expect(hint).toContainText("that it sends");
  await connect("Storefront", "sends", "Orders");
  await expect(hint).toContainText("that receives it");
  await connect("Storefront", "receives", "Stock");
  await expect(hint).toBeHidden();
  await connect("Billing", "sends", "Payments");
  await narrow("Sends", "Payments.#", pick("Payments.*"));
  await connect("Billing", "receives", "Orders");
  await narrow("Receives", "Orders.#", () => field(panel, "Topic pattern").fill("Orders.#.Created"));
  await button(panel, "Add a topic to receive").click();
  await pick("Orders.Cancelled")();
  await button(panel, "Add").click();
  await expect(button(panel, "Remove Orders.Cancelled")).toBeVisible();
  await connect("Fraud", "receives", "Orders");
  await narrow("Receives", "Orders.#", () => field(panel, "Condition").selectOption("WorthChecking"));
  await connect("Warehouse", "sends", "Stock");
  await narrow("Sends", "Stock.#", pick("Stock.*"));
  await connect("Warehouse", "receives", "Orders");
  await connect("Ledger", "receives", "Payments");
  await connect("Purchasing", "receives", "Stock");
  await narrow("Receives", "Stock.#", pick("Stock.Low"));

  await expect(dock(page)).toContainText("No problems.");
  expect((await downloaded(page, "Export this solution")).toString()).toBe(SHOP);
});

/** Presses Tab until the control has the focus, as someone with no pointer does. */
async function tabTo(control: Locator): Promise<void> {
  await control.waitFor();
  for (let stops = 0; stops < 80; stops++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await control.page().keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${control}`);
}

async function keysIn(control: Locator, keys: string): Promise<void> {
  await tabTo(control);
  await control.page().keyboard.type(keys);
}

async function create(page: Page, kind: string, name: string): Promise<void> {
  await tabTo(canvas(page));
  await page.keyboard.press(kind[0]);
  await type(page, `Name of the new ${kind}`, name);
  await expect(field(inspector(page), "Name")).toHaveValue(name);
}

test("a small solution is built and tested with no pointer at all", async ({ page, harebell }) => {
  const panel = inspector(page);
  await harebell.open();
  await keysIn(button(page, "Start an empty solution"), "\n");
  await type(page, "Name", "Post");

  await create(page, "topic", "Letters");
  await keysIn(field(panel, "New subtopic"), "Sent\nLost\n");
  await keysIn(field(panel, "Queue type"), "q");
  await create(page, "party", "Writer");
  await command(page, "Connect…", "Sends", "Letters");
  await create(page, "party", "Reader");

  await keysIn(button(panel, "Add a topic to receive"), "\n");
  await expect(page.getByRole("option", { name: "Letters.#" })).toBeVisible();
  await page.keyboard.type("#");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await keysIn(field(panel, "Condition"), "w");
  await keysIn(button(panel, "Write rows…"), "\n");
  await expect(field(row(page, "Top row"), "Reads")).toBeFocused();
  await page.keyboard.type("h");
  await keysIn(field(row(page, "Top row"), "Header name"), "class");
  await keysIn(field(row(page, "Top row"), "Value"), "first\n");
  await expect(button(panel, "Add a topic to receive")).toBeFocused();

  await page.keyboard.press("s");
  await tabTo(dock(page).getByRole("radio", { name: "Body" }));
  await page.keyboard.press("ArrowRight");
  await keysIn(field(dock(page), "Header 1"), "class");
  await keysIn(field(dock(page), "Its value 1"), "first");
  await expect(dock(page)).toContainText("Reader gets it");
  await command(page, "Save the sample");
  await keysIn(field(dialog(page), "Name"), "First class\n");
  await expect(dock(page)).toContainText("1 passing");

  expect((await downloaded(page, "Export this solution")).toString()).toBe(`format = 1
name = "Post"

[topics.Letters]
subtopics = ["Sent", "Lost"]

[topics.Letters.transport]
queue_type = "quorum"

[parties.Writer]
send = ["Letters.#"]

[parties.Reader]
receive = [{ topic = "Letters.#", when = { header = "class", op = "=", value = "first" } }]

[groups.Local]
local = true

[tests."First class"]
topic = "Letters.Sent"
headers = { class = "first" }
receivers = ["Reader"]
`);
});
