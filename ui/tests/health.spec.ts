import { choose, main, POST, showView } from "./deploying";
import { button, dialog, field } from "./forms";
import { expect } from "./harness";
import { endpoint, glance, pane, part, test, verdict } from "./health";
import { start } from "./node";

const HOSTILE = '<img src=x onerror="alert(1)"> & __proto__';

test("a broker with no design has its health, and names stay text", async ({ page, harebell, vhost }) => {
  await vhost.api("PUT", "vhosts/~");
  for (const name of [HOSTILE, "quiet"])
    await vhost.api("PUT", `queues/~/${encodeURIComponent(name)}`, { durable: true });
  const message = { routing_key: HOSTILE, payload: "x", payload_encoding: "string", properties: {} };
  await vhost.api("POST", "exchanges/~/amq.default/publish", message);
  await harebell.open(`format = 1\nname = "Theirs"\n${vhost.remote("Live")}`);

  await page.getByRole("radiogroup", { name: "What to draw" }).getByText("Topics").click();
  await button(main(page), /^No consumer The queue <img/).click();
  await expect(verdict(page)).toContainText("Live is degraded");
  await expect(part(page, "Findings")).toContainText(`The queue ${HOSTILE} has 1 message and no consumer`);
  await expect(endpoint(page, HOSTILE)).toContainText("Degraded");
  await expect(endpoint(page, "quiet")).toBeVisible();
  await button(part(page, "Findings"), "Make an alert…").click();
  await expect(field(dialog(page), "Metric")).toHaveValue("unconsumed");
  await button(dialog(page), "Cancel").click();
  await button(endpoint(page, "quiet"), "Alert on this endpoint…").click();
  await expect(field(dialog(page), "Name")).toHaveValue(/^quiet /);
  await button(dialog(page), "Cancel").click();
  await expect(pane(page)).toBeHidden();
  await field(main(page), "Filter endpoints").fill("degraded");
  await expect(endpoint(page, "quiet")).toBeHidden();

  await page.getByRole("grid", { name: "Endpoints" }).press("ArrowDown");
  await expect(pane(page).getByRole("heading", { level: 2 })).toHaveText(HOSTILE);
  await button(pane(page), "Make an alert…").click();
  await expect(dialog(page)).toBeVisible();
  await button(dialog(page), "Cancel").click();
  await button(pane(page), "Purge…").click();
  await button(dialog(page), "Purge 1 message").click();
  await expect(verdict(page)).toContainText("Nothing is wrong");

  await field(main(page), "Filter endpoints").fill("");
  await choose(page, "List", "Recent events");
  await expect(page.getByRole("list", { name: "Recent events" })).toContainText(/No consumer.*<img.*ended/);
  await expect(main(page).locator("img")).toHaveCount(0);
});

test("a party's connections are restarted in a protected group", async ({ page, harebell, vhost }) => {
  await harebell.import(`${POST}${vhost.local()}protected = true\n`);
  await harebell.cli("deploy", "--yes", "--confirm", "Local");
  const receiver = start("receive", "--party", "Reader");
  try {
    await harebell.open();
    await glance(page).click();
    await expect(endpoint(page, "Reader")).toContainText("Running");
    await endpoint(page, "Reader").click();
    await button(part(pane(page), "Connections"), "Restart…").click();

    await expect(dialog(page)).toContainText("Messages in hand go back to their queue");
    await expect(dialog(page).getByRole("listitem").first()).toContainText(/^Reader on .*127\.0\.0\.1/);
    const close = button(dialog(page), /^Close \d connections?$/);
    await expect(close).toBeDisabled();
    await dialog(page).getByRole("textbox").fill("Local");
    await close.click();
    await expect(dialog(page).getByRole("heading")).toHaveText(/^Closed \d connections?$/);
    const closed = await dialog(page).locator(".mono").allTextContents();
    await button(dialog(page), "Done").click();

    await expect(async () => {
      const names = (await vhost.api("GET", "vhosts/~/connections")).map(({ name }) => name);
      expect(names.length).toBeGreaterThan(0);
      expect(names.filter((name) => closed.includes(name))).toEqual([]);
    }).toPass({ timeout: 20_000 });
  } finally {
    receiver.kill();
  }
});

test("the broker's log is followed, paused and searched", async ({ page, harebell, vhost, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await vhost.api("PUT", "vhosts/~");
  await harebell.open(`${POST}${vhost.remote("Live")}`);
  await showView(page, "Monitor");
  await choose(page, "Part of Monitor", "Log");
  const log = page.getByRole("log");
  // The broker logs each user that is made or deleted.
  async function write(name: string): Promise<void> {
    await vhost.api("PUT", `users/${encodeURIComponent(name)}`, { password: "none", tags: "" });
    await vhost.api("DELETE", `users/${encodeURIComponent(name)}`);
  }

  await expect(main(page)).toContainText("Following");
  for (let n = 0; n < 25; n++) await write(`clerk-${n}`);
  await write("<b>(last)</b>");
  await expect(log.getByText(/Deleted user '<b>\(last\)<\/b>'/)).toBeInViewport();

  await log.press("PageUp");
  await expect(button(main(page), "Follow")).toBeVisible();
  await write("latecomer");
  await expect(main(page)).toContainText(/Paused, with [1-9]/);
  await button(main(page), "Follow").click();
  await expect(log.getByText(/Deleted user 'latecomer'/)).toBeInViewport();

  await field(main(page), "Search the log").fill("deleted user '<B>(");
  await expect(log.locator("mark")).toHaveText(["Deleted user '<b>("]);
  await button(main(page), "Copy").click();
  await expect(page.locator(".toasts")).toContainText("Copied 1 line");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^\S+ \[info\] .*\(last\)<\/b>'$/,
  );
  await field(main(page), "Level").selectOption("critical");
  await expect(main(page)).toContainText("No line matches");
});
