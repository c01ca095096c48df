import type { Locator, Page } from "@playwright/test";
import { rows } from "./clients";
import { main, POST, READER, showView, test, type Vhost } from "./deploying";
import { store, tally, timeout, toasts } from "./failures";
import { button, dialog } from "./forms";
import { expect } from "./harness";

const NOTHING_DESIGNED = 'format = 1\nname = "Estate"\n';

const source = (page: Page, queue: string): Locator =>
  page.getByRole("listitem", { name: queue, exact: true });

async function declare(vhost: Vhost, queue: string, type = "classic"): Promise<void> {
  await vhost.api("PUT", `queues/~/${queue}`, { durable: true, arguments: { "x-queue-type": type } });
}

async function put(vhost: Vhost, queue: string, payload: string, headers = {}): Promise<void> {
  const message = { routing_key: queue, payload, payload_encoding: "string", properties: { headers } };
  expect(await vhost.api("POST", "exchanges/~/amq.default/publish", message)).toEqual({ routed: true });
}

test("with nothing designed, the view leads to likely queues, to peek at and collect", async ({
  page,
  harebell,
  vhost,
}) => {
  await vhost.api("PUT", "vhosts/~");
  await declare(vhost, "billing");
  await declare(vhost, "billing_error");
  await declare(vhost, "shipping.dlq", "quorum");
  const fault = {
    "MT-Reason": "fault",
    "MT-Fault-ExceptionType": "TimeoutException",
    "MT-Fault-Message": "Too slow",
  };
  await put(vhost, "billing_error", "<b>first</b>", fault);
  await put(vhost, "shipping.dlq", "parcel");
  await harebell.open(NOTHING_DESIGNED + vhost.local());
  await showView(page, "Failed");

  await expect(main(page)).toContainText("Choose where failed messages come from");
  await expect(page.getByRole("region", { name: "Suggested" }).getByRole("listitem")).toHaveCount(2);
  await button(source(page, "billing_error"), "Peek").click();
  await expect(dialog(page).getByRole("list", { name: "Peeked messages" })).toContainText(
    /Too slow.*<b>first<\/b>/,
  );
  await expect(dialog(page)).toContainText("TimeoutException");
  await button(dialog(page), "Close").click();

  await button(source(page, "shipping.dlq"), "Peek").click();
  await expect(dialog(page)).toContainText("can destroy messages");
  await button(dialog(page), /^Collect/).click();
  await expect(rows(page)).toHaveText([/parcel/]);

  await button(page, "Sources").click();
  await source(page, "billing_error").getByRole("switch").click();
  await expect(dialog(page)).toContainText("off the broker, into Harebell's database");
  await button(dialog(page), "Start collecting").click();
  await expect(source(page, "billing_error")).toContainText("into this database");
  await button(page, "Back to the messages").click();
  await expect(tally(page)).toHaveText("2 messages");
  await put(vhost, "billing_error", "second", fault);
  await expect(tally(page)).toHaveText("3 messages");

  await page.getByRole("switch", { name: "Keep collecting" }).click();
  await button(page, "Sources").click();
  await expect(source(page, "billing_error").getByRole("switch")).not.toBeChecked();
  await expect(source(page, "billing_error")).not.toContainText("Collected by");
  expect(await vhost.take("billing_error")).toEqual([]);
});

test("the solution's own failures are collected, and any queue can be picked", async ({
  page,
  harebell,
  vhost,
}) => {
  // The management API cannot make a consumer, so the answer is given two.
  await page.route("**/api/failed.sources", async (route) => {
    const { sources } = await (await route.fetch()).json();
    const shared = sources.map((it) => (it.queue === "parked" ? { ...it, consumers: 2 } : it));
    await route.fulfill({ json: { sources: shared } });
  });
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await declare(vhost, "parked");
  await put(vhost, "parked", "left behind");
  await harebell.open();
  await showView(page, "Failed");
  await page.getByRole("switch", { name: "Keep collecting", checked: true }).click();
  await expect(page.getByRole("switch", { name: "Keep collecting" })).not.toBeChecked();
  await button(page, "Sources").click();
  await expect(page.getByRole("region", { name: "This solution's own" })).toContainText(
    "Failures of Reader on Letters",
  );
  await expect(main(page)).not.toContainText("Collected by");
  await button(page, "Back to the messages").click();

  await vhost.sendLetters("torn");
  await vhost.api("POST", `queues/~/${READER}/get`, {
    count: 1,
    ackmode: "reject_requeue_false",
    encoding: "auto",
  });
  await button(page, "Collect 1 message").click();
  await expect(rows(page)).toHaveText([/Reader.*Rejected.*torn/]);

  await button(page, "Sources").click();
  await button(page, "Pick another queue…").click();
  await dialog(page).getByLabel("Queue").fill("park");
  await page.getByRole("option", { name: "parked" }).click();
  await button(dialog(page), "Add to the sources").click();
  await button(source(page, "parked"), "Collect").click();
  await expect(dialog(page)).toContainText("This queue has 2 other consumers");
  await button(dialog(page), /^Move/).click();
  await expect(toasts(page)).toContainText("Collected 1 message");
  await expect(page.getByRole("navigation", { name: "Views" })).toContainText("Failed2");
  await button(page, "Take parked off this list").click();
  await expect(source(page, "parked")).toHaveCount(0);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("stored messages can be read while the broker cannot", async ({ page, harebell, vhost }) => {
  await harebell.import(POST + vhost.remote("Live"));
  await store(harebell, [timeout(1)]);
  await harebell.open();
  await showView(page, "Failed");
  await expect(rows(page)).toHaveText([/ORD-1/]);
  await expect(main(page)).toContainText("Unknown how many wait");
  await button(page, "Sources").click();
  await expect(button(main(page), "Try again")).toBeVisible();
});
