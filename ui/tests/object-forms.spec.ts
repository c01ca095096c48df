import type { Locator, Page } from "@playwright/test";
import { card } from "./canvas";
import { ask, confirmation, main, showTab, showView, step, test } from "./deploying";
import { button, dialog, enter, field, inspector, section, showSolution } from "./forms";
import { expect, hold } from "./harness";

const DEPOT = `format = 1
name = "Depot"
[exchanges.mail]
type = "topic"
[exchanges.labels]
type = "headers"
[exchanges.returns]
type = "fanout"
[queues.vans]
arguments = { x-max-priority = 5, x-max-length = 100 }
[queues.boats]
type = "quorum"
arguments = { x-delivery-limit = 3 }
[queues.returned]
[[bindings]]
source = "mail"
queue = "vans"
key = "road.#"
[[bindings]]
source = "returns"
queue = "returned"
[policies.short]
pattern = "^returned$"
definition = { message-ttl = 60000 }
`;

async function show(page: Page, name: string): Promise<Locator> {
  await card(page, name).click();
  await expect(field(inspector(page), "Name")).toHaveValue(name);
  return inspector(page);
}

/** Types into a box that has suggestions, and leaves it, which closes them. */
async function suggest(box: Locator, text: string): Promise<void> {
  await box.fill(text);
  await box.page().keyboard.press("Tab");
}

test("arguments are edited as typed rows, checked, and saved together", async ({ page, harebell }) => {
  await harebell.open(DEPOT);
  const panel = await show(page, "vans");
  await field(panel, "Add a known argument").selectOption("Dead-letter exchange");
  await field(panel, "Dead-letter exchange").fill("ret");
  await page.getByRole("option", { name: "returns" }).click();
  await field(panel, "Maximum length").fill("many");
  await expect(section(page, "Arguments")).toContainText("x-max-length must be a whole number");
  await expect(button(panel, "Save")).toBeDisabled();
  await field(panel, "Maximum length").fill("9007199254740993");

  await button(panel, "Other key").click();
  await page.keyboard.type("x-expires-soon");
  await field(panel, "Argument 4 type").selectOption("float");
  await field(panel, "Argument 4 value").fill("2");
  await page.reload();
  await expect(section(page, "Not saved yet")).toContainText("vans: Arguments");
  await expect(section(page, "Not saved yet")).not.toContainText("gone");
  await show(page, "vans");
  await button(panel, "Save").click();
  await expect(button(panel, "Save")).toBeHidden();
  const saved = await harebell.exported();
  for (const argument of [
    'x-dead-letter-exchange = "returns"',
    "x-expires-soon = 2.0",
    "x-max-length = 9007199254740993",
  ])
    expect(saved).toContain(argument);
});

test("a queue becomes a quorum queue, and its backlog is carried over", async ({ page, harebell, vhost }) => {
  await harebell.import(DEPOT + vhost.local());
  await harebell.cli("deploy", "--yes");
  for (const payload of ["one", "two"]) {
    const message = { routing_key: "road.a", payload, payload_encoding: "string", properties: {} };
    await vhost.api("POST", "exchanges/~/mail/publish", message);
  }
  await harebell.open();
  const panel = await show(page, "vans");
  await field(panel, "Queue type").selectOption("quorum");
  await expect(page.locator(".toast")).toContainText("without x-max-priority");
  await expect(field(panel, "Maximum priority")).toBeHidden();
  await expect(field(panel, "Auto-delete")).toBeHidden();
  await expect(field(panel, "Add a known argument")).toContainText("Delivery limit");
  await expect(field(panel, "Add a known argument")).not.toContainText("Maximum priority");

  await showView(page, "Deploy");
  await expect(main(page).getByRole("heading", { name: "Queues" })).toBeVisible();
  await expect(step(page, "replace queue", "vans")).toContainText("2 messages");
  const summary = await ask(page);
  await expect(summary).toContainText("Carries 2 messages over to 1 new queue");
  await expect(summary).toContainText("First stop whatever sends to the plain queue by name");
  await confirmation(page).click();
  await button(main(page), "Done").click();
  await expect(main(page)).toContainText("The broker's plain objects match the 9 that the solution lists");
  expect((await vhost.queue("vans")).type).toBe("quorum");
  expect(await vhost.take("vans")).toEqual(["one", "two"]);
});

test("a binding asks for what its exchange routes by, and a change marks the old one", async ({
  page,
  harebell,
}) => {
  await harebell.open(DEPOT);
  const panel = await show(page, "boats");
  await button(panel, "Add a binding to it").click();
  await suggest(field(dialog(page), "From exchange"), "returns");
  await expect(field(dialog(page), "Routing key")).toBeHidden();
  await suggest(field(dialog(page), "From exchange"), "labels");
  await field(dialog(page), "Match").selectOption("any");
  await button(dialog(page), "Add header").click();
  await field(dialog(page), "Header 1 key").fill("tons");
  await field(dialog(page), "Header 1 type").selectOption("integer");
  await field(dialog(page), "Header 1 value").fill("02");
  await button(dialog(page), "Add").click();
  await expect(section(page, "Gets from")).toContainText("tons = 2");
  expect(await harebell.exported()).toContain('arguments = { tons = 2, x-match = "any" }');

  await show(page, "vans");
  await section(page, "Gets from").getByText("road.#").click();
  await button(panel, "Change…").click();
  await enter(field(dialog(page), "Routing key"), "lane.#");
  await expect(section(page, "Matches")).toContainText("lane.#");
  expect(await harebell.exported()).toContain('key = "road.#"\nremove = true');

  await show(page, "vans");
  await button(section(page, "Gets from"), "Keep").click();
  await expect.poll(harebell.exported).not.toContain("remove = true");
  await button(panel, /^Delete mail .*lane/).click();
  await expect.poll(harebell.exported).toContain('key = "lane.#"\nremove = true');
});

test("a problem is fixed in place, and deleting differs from no longer managing", async ({
  page,
  harebell,
}) => {
  await harebell.open(DEPOT);
  const panel = await show(page, "boats");
  await button(section(page, "Problems"), "Lift the delivery limit").click();
  await expect(field(panel, "Delivery limit")).toHaveValue("2147483647");

  await show(page, "vans");
  await expect(section(page, "Remove")).toContainText("deletes it, with 1 binding");
  await button(panel, "Delete from the brokers").click();
  await expect(panel).toContainText("To be deleted");
  expect(await harebell.exported()).toContain("remove = true");
  await button(panel, "Keep").click();
  await expect.poll(harebell.exported).not.toContain("remove = true");

  await enter(field(panel, "Name"), "lorries");
  await expect(panel).toContainText("Was vans");
  await button(panel, "Stop managing").click();
  await expect.poll(harebell.exported).not.toMatch(/lorries|vans/);
});

test("a policy is added and changed, and one that dead-letters says so", async ({
  page,
  harebell,
  vhost,
}) => {
  const bounded = DEPOT.replace("x-max-length = 100", 'x-dead-letter-exchange = "returns"');
  await harebell.import(bounded + vhost.local());
  await harebell.cli("deploy", "--yes");
  for (const payload of ["one", "two", "three"]) {
    const message = { routing_key: "road.a", payload, payload_encoding: "string", properties: {} };
    await vhost.api("POST", "exchanges/~/mail/publish", message);
  }
  await expect.poll(async () => (await vhost.queue("vans")).messages).toBe(3);
  await harebell.open();
  await button(inspector(page), "New policy").click();
  await field(dialog(page), "Name").fill("short");
  await field(dialog(page), "Pattern").fill("^boats$");
  await field(dialog(page), "Add a known setting").selectOption("Maximum length");
  await field(dialog(page), "Maximum length").fill("1");
  await expect(dialog(page)).toContainText("already has the policy short");
  await field(dialog(page), "Name").fill("few");
  await button(dialog(page), "Add").click();

  await expect(section(page, "In force on")).toContainText("boats");
  // The second field is saved before the first has been answered.
  const answer = await hold(page, "design.edit");
  await field(inspector(page), "Pattern").fill("^vans$");
  await enter(field(inspector(page), "Priority"), "4");
  answer();
  await expect.poll(harebell.exported).toContain('pattern = "^vans$"\napply_to = "queues"\npriority = 4');

  await showView(page, "Deploy");
  await expect(step(page, "create policy", "few")).toContainText("Destructive");
  await expect(await ask(page)).toContainText("the broker dead-letters the messages");
});

test("beside topics, the outline leads to plain objects and adds them", async ({ page, harebell }) => {
  await harebell.open(`${DEPOT}[topics.Letters]\n`);
  const queues = page.getByRole("treeitem", { name: /^Queues \d/ });
  await queues.hover();
  await queues.getByTitle("Create a queue").click();
  await field(dialog(page), "Name").fill("bikes");
  await button(dialog(page), "Add").click();
  await expect(field(inspector(page), "Queue type")).toHaveValue("quorum");
  await button(inspector(page), "Delete from the brokers").click();

  await showSolution(page);
  await expect(section(page, "Queues")).toContainText("bikesto be deleted");
  await button(inspector(page), "Forget them").click();
  await expect.poll(harebell.exported).not.toContain("bikes");
});

test("an adoption is in the history, as a deployment with no steps", async ({ page, harebell, vhost }) => {
  await vhost.api("PUT", "vhosts/~");
  await vhost.api("PUT", "queues/~/vans", { durable: true });
  await harebell.import(`format = 1\nname = "Depot"\n${vhost.local()}`);
  await harebell.cli("adopt", "--yes");
  await harebell.open();
  await showTab(page, "History");
  await expect(main(page)).toContainText("Local already matched revision 2");
});
