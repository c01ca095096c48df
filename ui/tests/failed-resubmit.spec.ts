import { once } from "node:events";
import type { Locator, Page } from "@playwright/test";
import { choose, POST, READER, showView } from "./deploying";
import { fromMenu, group, list } from "./failures";
import { button, dialog, field } from "./forms";
import { expect } from "./harness";
import { start } from "./node";
import { declare, numbered, openMessage, pane, test } from "./resubmitting";

const status = (page: Page): Locator => page.locator(".failed-status");
const destinations = (page: Page): Locator =>
  dialog(page).getByRole("list", { name: "Destinations" }).getByRole("listitem");
const askAll = (page: Page): Promise<void> => button(page, "Resubmit all…").click();
const confirm = (page: Page): Promise<void> => button(dialog(page), "Resubmit").click();

async function nameQueue(page: Page, label: string, queue: string): Promise<void> {
  await field(dialog(page), label).fill(queue.slice(0, -1));
  await page.getByRole("option", { name: queue, exact: true }).click();
}

test("one plain message is one click, and a double click is one job", async ({
  page,
  harebell,
  estate,
  vhost,
}) => {
  await estate.open(numbered(2));
  await openMessage(page, "Order 1 timed out");
  await button(pane(page), "Resubmit").dblclick();
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  await expect(dialog(page)).toHaveCount(0);
  expect(await vhost.take("billing")).toEqual(["1"]);

  const another = await harebell.openAnother();
  await showView(another, "Failed");
  await button(another, "History and settings").click();
  await another.getByRole("menuitem", { name: "Past resubmits" }).click();
  await expect(another.getByRole("list", { name: "Resubmits" }).getByRole("listitem")).toHaveText([
    /1 messageDone/,
  ]);
});

test("the dialog says where each goes, and what stays has a result", async ({ page, estate, vhost }) => {
  await estate.open(
    [
      ...numbered(3, { possible_duplicate: true }),
      ...numbered(2, { origin_queue: "shipping", origin_note: "By its binding", edited_body: "edited" }),
      { error: "Whose?", origin_queue: undefined, origin_candidates: ["billing", "shipping"], body: "lost" },
    ],
    "protected = true\n",
  );
  await askAll(page);
  await expect(destinations(page)).toHaveText([/^billing3$/, /^shippingInferred.*2$/, /^No destination.*1$/]);
  await expect(dialog(page)).toContainText("3 may duplicate");
  await expect(dialog(page)).toContainText("2 will be sent as edited");
  await expect(button(dialog(page), "Resubmit")).toBeDisabled();
  await dialog(page).getByLabel("Local is protected").fill("Local");
  await confirm(page);
  await expect(status(page)).toContainText("Resubmitted 5 of 6 messages; 1 not sent");
  expect(await vhost.take("shipping")).toEqual(["edited", "edited"]);
  await vhost.take("billing");

  await button(status(page), "Results").click();
  await choose(page, "Outcome", "Not sent 1");
  await expect(dialog(page).locator(".result")).toHaveText([/which queue it failed in/]);
  await button(dialog(page), "Message 6").click();
  await button(pane(page), "Resubmit").click();
  for (const queue of ["billing", "shipping"])
    await dialog(page).getByRole("checkbox", { name: queue }).check();
  await confirm(page);
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  expect([await vhost.take("billing"), await vhost.take("shipping")]).toEqual([["lost"], ["lost"]]);
});

test("the first few go to another group, and others to their topic", async ({
  page,
  estate,
  vhost,
  second,
}) => {
  await declare(second, "replay");
  await vhost.api("POST", "bindings/~/e/amq.topic/q/shipping", { routing_key: "Orders.*" });
  await estate.open(numbered(5, { exchange: "amq.topic" }), second.local("Staging"));
  await askAll(page);
  await field(dialog(page), "Group to send to").selectOption("Staging");
  await choose(page, "Destination", "Chosen queues");
  await nameQueue(page, "Send to queue", "replay");
  await field(dialog(page), "Only the first").fill("2");
  await expect(dialog(page)).toContainText("Resubmit 2 messages from Local to Staging?");
  await confirm(page);
  await expect(page.locator(".grid-row")).toHaveCount(3);
  expect(await second.take("replay")).toEqual(["1", "2"]);

  await askAll(page);
  await choose(page, "Destination", "The topic again");
  await expect(destinations(page)).toHaveText(["amq.topicExchange3"]);
  await confirm(page);
  await expect(page.getByText("Resubmitted 3 messages")).toBeVisible();
  expect(await vhost.take("shipping")).toEqual(["3", "4", "5"]);
});

test("a slow job outlives a reload, and is cancelled and resumed", async ({ page, estate, vhost }) => {
  await estate.open(numbered(60));
  await askAll(page);
  await field(dialog(page), "Messages a second").fill("4");
  await confirm(page);
  await expect(status(page)).toContainText(/\d+ of 60 · \d\.\d\/s/);
  await page.reload();
  await button(status(page), "Cancel").click();
  await expect(status(page)).toContainText(/Cancelled after resubmitting \d+ of 60 messages/);
  await button(status(page), "Resume…").click();
  await button(dialog(page), "Resume").click();
  await expect(page.locator(".toast")).toContainText(/Resubmitted \d+ messages/, { timeout: 40_000 });
  expect(await vhost.take("billing")).toEqual(numbered(60).map(({ body }) => body));
});

test("a job stops when its messages fail again, and each leads to its past", async ({
  page,
  harebell,
  estate,
  vhost,
}) => {
  const route = { "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "billing_error" };
  await vhost.api("PUT", "queues/~/expiring", { durable: true, arguments: { "x-message-ttl": 0, ...route } });
  await estate.open(numbered(50, { origin_queue: "expiring" }));
  await askAll(page);
  await field(dialog(page), "Failures to stop at").fill("2");
  await confirm(page);
  await expect(status(page)).toContainText(/Stopped after resubmitting \d+ of 50 messages/);
  await harebell.cli("failed", "collect", "--queue", "billing_error", "--until-empty");

  await page.reload();
  await expect(button(status(page), "Resume…")).toBeVisible();
  await openMessage(page, "Expired");
  await choose(page, "Part of the message", "History");
  await expect(pane(page).getByRole("region", { name: "Deaths" })).toContainText("expiring");
  await pane(page)
    .getByRole("region", { name: "Failures" })
    .getByRole("button", { name: "timed out" })
    .click();
  await expect(pane(page)).toContainText("It failed again.");
  await button(status(page), "Dismiss").click();
  await expect(status(page)).toBeEmpty();
});

test("a missing queue is redirected", async ({ page, estate, vhost }) => {
  await estate.open(numbered(2, { origin_queue: "invoices" }));
  await askAll(page);
  await expect(destinations(page)).toContainText("The broker has no such queue");
  await confirm(page);
  await expect(status(page)).toContainText("2 not sent");
  await button(status(page), "Redirect…").click();
  await expect(field(dialog(page), "What failed in")).toHaveValue("invoices");
  await nameQueue(page, "Goes to", "billing");
  await button(dialog(page), "Save the redirect").click();

  await askAll(page);
  await expect(destinations(page)).toHaveText(["billingRedirectedIn place of invoices2"]);
  await confirm(page);
  await expect(page.getByText("Resubmitted 2 messages")).toBeVisible();
  expect(await vhost.take("billing")).toEqual(["1", "2"]);

  await button(page, "History and settings").click();
  await page.getByRole("menuitem", { name: "Redirects" }).click();
  await button(dialog(page), "Remove the redirect of invoices").click();
  await expect(dialog(page)).toContainText("There are no redirects yet.");
});

test("a refused send asks which parties should get it", async ({ page, harebell, estate, vhost }) => {
  const refused = {
    reason: "refused",
    origin_queue: undefined,
    source_queue: "Harebell.Post.Letters_Undelivered",
  };
  const design = POST.slice(POST.indexOf("[topics."));
  await estate.open(
    [{ ...refused, error: "Queue full", routing_key: "Letters.Sent", body: "hello" }],
    design,
  );
  await harebell.cli("deploy", "--yes");
  await openMessage(page, "Queue full");
  await button(pane(page), "Resubmit").click();
  await expect(dialog(page).getByRole("checkbox")).toHaveCount(1);
  await dialog(page).getByRole("checkbox", { name: "Reader" }).check();
  await confirm(page);
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  expect(await vhost.take(READER)).toEqual(["hello"]);
});

test("a selection goes oldest first, though the list starts with the newest", async ({
  page,
  estate,
  vhost,
}) => {
  await estate.open(numbered(4));
  await openMessage(page, "Order 4 timed out");
  await list(page).press("Shift+End");
  await button(page, "Resubmit 4 selected…").click();
  await field(dialog(page), "Only the first").fill("3");
  await confirm(page);
  await expect(page.getByText("Resubmitted 3 messages")).toBeVisible();
  expect(await vhost.take("billing")).toEqual(["1", "2", "3"]);
});

test("a group's resubmit names the group, and warns of an unsaved edit", async ({ page, estate }) => {
  await estate.open([...numbered(2), { error: "No postcode" }]);
  await openMessage(page, "Order 1 timed out");
  await button(pane(page), "Edit").click();
  await field(dialog(page), "Body to send").fill("mended");
  await button(dialog(page), "Close").click();
  await button(page, "Close the message").click();
  await fromMenu(group(page, "timed out"), "Actions for this group", "Resubmit this group…");
  await expect(dialog(page).getByRole("list", { name: "Conditions" })).toContainText("timed out");
  await expect(dialog(page)).toContainText("Unsaved edits to 1 message will not be sent.");
});

test("a message that only some of its queues took is not called unsent", async ({ page, estate, vhost }) => {
  await estate.open(numbered(1));
  await askAll(page);
  await choose(page, "Destination", "Chosen queues");
  await nameQueue(page, "Send to queue", "billing");
  await button(dialog(page), "Another queue").click();
  await field(dialog(page), "And to queue 2").fill("invoices");
  await page.keyboard.press("Tab");
  await expect(destinations(page)).toContainText("no invoices, so only the rest would get a copy");
  await confirm(page);
  await expect(status(page)).toContainText("1 of unknown outcome");
  await expect(status(page)).toContainText("billing has it");
  expect(await vhost.take("billing")).toEqual(["1"]);

  await openMessage(page, "Order 1 timed out");
  await button(pane(page), "Send again…").click();
  await expect(dialog(page)).toContainText("billing has it");
  await button(dialog(page), "Cancel").click();
  await button(pane(page), "Back to unresolved").click();
  await expect(page.locator(".grid-row")).toContainText("Resubmit failed");
  await expect(page.getByText(/not sent/i)).toHaveCount(0);
});

test("a job whose process was killed is resumed, and sends nothing twice", async ({
  page,
  estate,
  vhost,
}) => {
  await estate.open(numbered(30));
  const process = start("failed", "resubmit", "--all", "--group", "Local", "--rate", "4");
  const ended = once(process, "exit");
  try {
    await expect(status(page)).toContainText(/[1-9]\d* of 30/);
  } finally {
    process.kill("SIGKILL");
    await ended;
  }
  await expect(status(page)).toContainText(/Interrupted after resubmitting \d+ of 30 messages/);
  await button(status(page), "Resume…").click();
  await button(dialog(page), "Resume").click();
  await expect(page.locator(".toast")).toContainText(/Resubmitted \d+ messages/);

  // What was in flight at the kill may or may not have arrived, and stays listed.
  await expect(page.locator(".grid-row").filter({ hasNotText: "Outcome unknown" })).toHaveCount(0);
  const doubts = (await page.locator(".grid-row").allTextContents()).map(
    (row) => row.match(/Order (\d+)/)[1],
  );
  const sent = await vhost.take("billing");
  expect(new Set(sent).size).toBe(sent.length);
  expect(new Set([...sent, ...doubts]).size).toBe(30);
});
