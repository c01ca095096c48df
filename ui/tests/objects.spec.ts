import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { arrow, canvas, card, centre, chosen, command, drag, POST, position, row, spot } from "./canvas";
import { choose, main, showView, type Vhost } from "./deploying";
import { button, dialog, dock, enter, field, inspector, section, showTab } from "./forms";
import { expect } from "./harness";
import { test } from "./health";

const ESTATE = JSON.parse(readFileSync(join(import.meta.dirname, "../../examples/estate.json"), "utf8"));

const DEPOT = `
[exchanges.mail]
type = "topic"
arguments = { alternate-exchange = "strays" }
[exchanges.strays]
type = "headers"
[queues.vans]
[queues.boats]
[queues.heavy]
[[bindings]]
source = "mail"
queue = "vans"
key = "road.#"
[[bindings]]
source = "strays"
queue = "heavy"
arguments = { x-match = "all", tons = 2 }
`;
const solution = (rest: string): string => `format = 1\nname = "Depot"\n${rest}`;

const turnTo = (page: Page, mode: string): Promise<void> => choose(page, "What to draw", mode);
const mode = (page: Page, name: string): Locator => page.getByRole("radio", { name, exact: true });
const lit = (page: Page): Locator => page.locator(".card:not([data-dim]) .card-title");

async function fill(vhost: Vhost, definitions: unknown): Promise<void> {
  await vhost.api("PUT", "vhosts/~");
  await vhost.api("POST", "definitions/~", definitions);
}

const looking = (vhost: Vhost): string => solution(vhost.local());

test("a vhost is drawn live, with its hazards and policies", async ({ page, harebell, vhost }) => {
  await fill(vhost, ESTATE);
  await harebell.open(solution(vhost.remote("Live")));
  await expect(mode(page, "Broker")).toBeChecked();
  await expect(arrow(page, "orders routes to audit")).toBeAttached();
  await expect(arrow(page, "billing dead-letters to orders.dlx")).toBeAttached();
  await expect(arrow(page, "orders has the alternate exchange unrouted")).toBeAttached();
  await expect(card(page, "sensors.dlx")).toContainText("Missing");

  await button(dock(page), /sensors dead-letters to the exchange sensors\.dlx/).click();
  await expect(chosen(page)).toHaveText("sensors");
  await expect(card(page, "sensors").getByRole("img", { name: "Can lose messages" })).toBeVisible();
  await expect(section(page, "Hazards")).toContainText("Create that exchange");
  await expect(section(page, "Arguments")).toContainText("x-dead-letter-exchange");
  await page.keyboard.press("Delete");
  await expect(inspector(page).getByRole("textbox")).toHaveCount(0);
  await expect(dialog(page)).toBeHidden();

  await showTab(page, "Policies");
  await button(dock(page), /^work/).click();
  await expect(lit(page)).toHaveText(["billing", "billing.dead", "shipping"]);
  await expect(mode(page, "Broker")).toBeChecked();

  const message = { routing_key: "order.eu.paid", payload: "", payload_encoding: "string", properties: {} };
  await vhost.api("POST", "exchanges/~/orders/publish", message);
  await vhost.api("PUT", "queues/~/latecomer", { durable: true });
  await expect(card(page, "shipping")).toContainText("1 queued");
  await expect(card(page, "latecomer")).toBeAttached();

  await showTab(page, "Simulator");
  await enter(field(dock(page), "Exchange"), "");
  await page.keyboard.press("Tab");
  await field(dock(page), "Routing key").fill("latecomer");
  await expect(card(page, "latecomer")).toContainText("Gets it");
});

test("adopting is previewed, can be undone, and leaves nothing to deploy", async ({
  page,
  harebell,
  vhost,
}) => {
  await fill(vhost, ESTATE);
  await harebell.open(looking(vhost));
  await turnTo(page, "Broker");
  await card(page, "billing").click();
  await button(inspector(page), "Adopt this…").click();
  await expect(dialog(page)).toContainText("Adds 1 object");
  await button(dialog(page), "Adopt").click();
  await expect(card(page, "shipping")).toContainText("Not adopted");
  await expect(card(page, "billing")).not.toContainText("Not adopted");

  await button(page, "Adopt…").click();
  await expect(dialog(page)).toContainText("Adds 24 objects");
  expect(await harebell.exported()).not.toContain("shipping");
  await button(dialog(page), "Adopt").click();
  await expect(mode(page, "Objects")).toBeChecked();
  await expect(card(page, "shipping")).toBeVisible();
  await button(page, /^Undo: Adopt objects/).click();
  await expect(card(page, "shipping")).toBeHidden();
  await button(page, /^Redo: Adopt objects/).click();
  await expect(card(page, "shipping")).toBeVisible();
  await showView(page, "Deploy");
  await expect(main(page)).toContainText("Local is up to date");

  await vhost.api("DELETE", "queues/~/scans");
  await showView(page, "Design");
  await turnTo(page, "Broker");
  await button(page, "Adopt…").click();
  await expect(dialog(page).getByRole("list", { name: "Changes" })).toContainText("queue scans");
});

test("objects are added, bound, copied and removed on the canvas", async ({ page, harebell }) => {
  await harebell.open(solution(DEPOT));
  await expect(mode(page, "Objects")).toBeChecked();
  await drag(page, await centre(card(page, "mail")), await centre(card(page, "boats")), () =>
    expect(page.getByText("Bind boats to mail")).toBeVisible(),
  );
  await enter(field(dialog(page), "Routing key"), "sea.#");
  await expect(page.locator(".arrow-label", { hasText: "sea.#" })).toHaveAttribute("data-state", "chosen");

  await card(page, "boats").click();
  await page.keyboard.press("Control+d");
  await expect(chosen(page)).toHaveText(/^boats.+/);
  await page.keyboard.press("F2");
  await enter(page.getByLabel(/^New name of/), "ferries");
  await expect(arrow(page, "mail routes to ferries")).toBeAttached();

  await page.keyboard.press("Delete");
  await dialog(page).getByRole("radio", { name: "Stop managing" }).check();
  await button(dialog(page), "Stop managing").click();
  await expect(card(page, "ferries")).toBeHidden();
  expect(await harebell.exported()).not.toContain("ferries");

  await page.locator(".arrow-label", { hasText: "road.#" }).click();
  await page.keyboard.press("Delete");
  await button(dialog(page), "Mark for deletion").click();
  await expect(arrow(page, "mail routes to vans")).not.toBeAttached();
  await card(page, "heavy").click();
  await page.keyboard.press("Delete");
  await expect(dialog(page)).toContainText("With 1 binding");
  await button(dialog(page), "Mark for deletion").click();
  await showTab(page, "To delete");
  await button(dock(page), /^Keep binding mail/).click();
  await expect(arrow(page, "mail routes to vans")).toBeAttached();
  expect(await harebell.exported()).toContain("heavy");
  await button(dock(page), "Forget them").click();
  await expect(dock(page).getByRole("tab", { name: "To delete" })).toBeHidden();
  expect(await harebell.exported()).not.toContain("heavy");

  await canvas(page).press("q");
  await enter(field(dialog(page), "Name"), "bikes");
  await expect(chosen(page)).toHaveText("bikes");
});

test("a moved card stays, also when the topics are arranged", async ({ page, harebell }) => {
  await harebell.open(POST + DEPOT);
  await expect(mode(page, "Topics")).toBeChecked();
  await command(page, "boats");
  await expect(mode(page, "Objects")).toBeChecked();
  await expect(chosen(page)).toHaveText("boats");
  const before = await position(card(page, "boats"));
  await drag(page, await centre(card(page, "boats")), await spot(page, 0.7, 0.8));
  await expect(button(page, "Undo: Move boats")).toBeEnabled();
  const moved = await position(card(page, "boats"));
  expect(moved).not.toEqual(before);

  await command(page, "Reader");
  await expect(mode(page, "Topics")).toBeChecked();
  await canvas(page).press("Shift+ArrowDown");
  await expect(button(page, "Undo: Move Reader")).toBeEnabled();
  await Promise.all([
    page
      .waitForRequest((it) => /layout\.set/.test(it.url()) && /null/.test(it.postData() ?? ""))
      .then((it) => it.response()),
    canvas(page).press("a"),
  ]);
  await turnTo(page, "Objects");
  await page.reload();
  expect(await position(card(page, "boats"))).toEqual(moved);
  await canvas(page).press("a");
  await expect.poll(() => position(card(page, "boats"))).toEqual(before);
});

test("search, focus and the arrow keys find their way about", async ({ page, harebell }) => {
  await harebell.open(solution(DEPOT));
  const search = page.getByLabel("Search the objects");
  await search.fill("HEA");
  await expect(lit(page)).toHaveText(["heavy"]);
  await search.press("Enter");
  await page.keyboard.press("f");
  await expect(page.locator(".card-title")).toHaveText(["mail", "strays", "heavy"]);
  await page.keyboard.press("ArrowLeft");
  await expect(chosen(page)).toHaveText("strays");
  await page.keyboard.press("Escape");
  await expect(card(page, "boats")).toBeVisible();

  await mode(page, "Objects").press("ArrowRight");
  await expect(mode(page, "Broker")).toBeFocused();
  await expect(mode(page, "Broker")).toBeChecked();
});

test("the simulator lights the hops, and tells a number from a text", async ({ page, harebell }) => {
  await harebell.open(solution(DEPOT));
  await card(page, "mail").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Simulate a message to it" }).click();
  await field(dock(page), "Routing key").fill("road.north");
  await expect(lit(page)).toHaveText(["mail", "vans"]);
  await expect(arrow(page, "mail routes to vans")).toHaveAttribute("data-state", "good");
  await expect(dock(page)).toContainText('The key matches "road.#"');

  await field(dock(page), "Routing key").fill("air");
  await button(dock(page), "Add header").click();
  await page.keyboard.type("tons");
  await field(dock(page), "Header 1 value").fill("2");
  await expect(card(page, "mail")).toContainText("No queue gets it");
  await expect(dock(page)).toContainText("the alternate exchange gets it");
  await field(dock(page), "Header 1 type").selectOption("integer");
  await expect(card(page, "heavy")).toContainText("Gets it");

  await field(dock(page), "Exchange").fill("nowhere");
  await page.keyboard.press("Tab");
  await expect(dock(page).getByRole("status")).toContainText('no exchange "nowhere"');
  await expect(page.locator(".card[data-mark]")).toHaveCount(0);
});

test("a broker's names stay text", async ({ page, harebell, vhost }) => {
  const name = "<img src=x onerror=alert(1)>";
  const queue = (name: string): unknown => ({
    name,
    durable: true,
    auto_delete: false,
    arguments: { "x-dead-letter-exchange": "<b>gone</b>" },
  });
  const binding = {
    source: "amq.topic",
    destination: name,
    destination_type: "queue",
    routing_key: "<b>key</b>",
    arguments: {},
  };
  await fill(vhost, { queues: [queue(name), queue("__proto__")], bindings: [binding] });
  await harebell.open(looking(vhost));
  await turnTo(page, "Broker");
  await card(page, name).click();
  await expect(inspector(page).getByRole("heading", { name })).toBeVisible();
  await expect(page.locator(".arrow-label", { hasText: "<b>key</b>" })).toBeVisible();
  await expect(dock(page)).toContainText("__proto__ dead-letters to the exchange <b>gone</b>");
  await expect(main(page).locator("img, b")).toHaveCount(0);
});

test("a missing vhost is offered, and is then empty", async ({ page, harebell, vhost }) => {
  await harebell.open(solution(vhost.remote("Live")));
  await expect(button(page, "Adopt…")).toBeDisabled();
  await button(main(page), "Create the virtual host…").click();
  await button(dialog(page), "Create").click();
  await expect(main(page)).toContainText(`The vhost “${vhost.name}” is empty`);
});

test("a password is asked for, and the vhost is then drawn", async ({ page, harebell, vhost }) => {
  await fill(vhost, ESTATE);
  await vhost.api("PUT", `users/${vhost.name}`, { password: "inkwell", tags: "policymaker" });
  await vhost.api("PUT", `permissions/~/${vhost.name}`, { configure: ".*", write: ".*", read: ".*" });
  await harebell.open(solution(`${vhost.remote("Live")}username = "${vhost.name}"\n`));
  await button(dialog(page), "Cancel").click();
  await button(main(page), "Enter password").click();
  await enter(field(dialog(page), "Password"), "inkwell");
  await expect(card(page, "billing")).toBeVisible();
});

test("a lost broker leaves its last picture, and says so", async ({ page, harebell, vhost, relay }) => {
  await fill(vhost, ESTATE);
  await harebell.open(solution(relay.group));
  await expect(card(page, "billing")).toContainText("0 queued");
  relay.cut();
  await expect(main(page).getByRole("alert")).toContainText("The picture is the last that could be read");
  await expect(main(page)).toContainText("Offline. These numbers are from");
  await expect(card(page, "billing")).toBeVisible();
  relay.mend();
  await expect(main(page).getByRole("alert")).toBeHidden({ timeout: 60_000 });
});

test("the outline and the problems lead from topics to objects", async ({ page, harebell }) => {
  await harebell.open(`${POST}${DEPOT}[queues.lossy]\narguments = { x-dead-letter-exchange = "gone" }\n`);
  await button(dock(page), /lossy dead-letters/).click();
  await expect(mode(page, "Objects")).toBeChecked();
  await expect(chosen(page)).toHaveText("lossy");
  await expect(inspector(page).getByText(/lossy dead-letters/)).toHaveCount(1);
  await card(page, "gone").click();
  await button(inspector(page), "Add it as a fanout exchange").click();
  await expect(card(page, "gone")).toHaveAttribute("data-standing", "listed");

  await turnTo(page, "Topics");
  await row(page, "mail").click();
  await expect(chosen(page)).toHaveText("mail");
  await page.keyboard.press("ArrowDown");
  await expect(chosen(page)).toHaveText("strays");
});

test("thousands of objects are painted from afar, and are cards from near", async ({ page, harebell }) => {
  const part = (_: unknown, n: number): string =>
    `[exchanges.x${n}]\n[queues.q${n}]\n[[bindings]]\nsource = "x${n}"\nqueue = "q${n}"\n`;
  await harebell.open(solution(Array.from({ length: 1500 }, part).join("")));
  await expect(page.locator(".painting")).toBeVisible();
  await expect(page.locator(".card")).toHaveCount(0);
  await enter(page.getByLabel("Search the objects"), "q700");
  await expect(chosen(page)).toBeInViewport();
  expect(await page.locator(".card").count()).toBeLessThan(200);
});
