// The figures of the Monitor view, against known traffic on a real broker.

import { centre, command, drag } from "./canvas";
import { choose, main, POST, READER, showView, withTransport } from "./deploying";
import { button, dialog } from "./forms";
import { expect } from "./harness";
import { test } from "./health";
import { cell, chart, rowOf, showMonitor } from "./monitoring";

const HOSTILE = `<img src=x onerror="alert(1)">'&amp;`;

test("queues and exchanges show known traffic, and lead to their pages", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(withTransport("max_length = 10") + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.api("PUT", `queues/~/${encodeURIComponent(HOSTILE)}`, {
    durable: true,
    arguments: { "x-queue-type": "quorum" },
  });
  await vhost.sendLetters("one", "two", "three", "four");
  const reject = { count: 1, ackmode: "reject_requeue_false", encoding: "auto" };
  await vhost.api("POST", `queues/~/${READER}/get`, reject);
  await harebell.open();
  await showView(page, "Monitor");
  await expect(page.getByRole("radio", { name: "Health" })).toBeChecked();
  await command(page, "Show queues");

  const reader = rowOf(page, READER);
  await expect(cell(reader, "Ready")).toHaveText("3");
  await expect(cell(reader, "Fill")).toHaveText("30%");
  await expect(reader.getByRole("img", { name: /to 3, at most/ })).toBeVisible();
  await expect(cell(rowOf(page, HOSTILE), "Fill"), "unknown is not 0").toHaveText("–");

  await page.getByLabel("Which queues").selectOption("party:Courier");
  await expect(reader).toBeHidden();
  await page.getByLabel("Which queues").selectOption("Not of this solution");
  await expect(page.locator(".grid-row")).toHaveCount(1);
  await button(rowOf(page, HOSTILE), HOSTILE).click();
  await expect(page.getByRole("heading", { name: HOSTILE })).toBeFocused();
  await expect(chart(page, "Utilisation")).toContainText("Not applicable to a quorum queue");
  await expect(chart(page, "Consumers").getByRole("slider")).toHaveAccessibleDescription(/last 0/);
  await vhost.api("DELETE", `queues/~/${encodeURIComponent(HOSTILE)}`);
  await expect(main(page)).toContainText("The broker has no such queue now");
  await expect(chart(page, "Consumers").getByRole("slider")).toHaveAccessibleDescription(/last 0/);
  await page.keyboard.press("Escape");
  await button(page, "Clear the filter").click();

  await page.setViewportSize({ width: 1100, height: 700 });
  await expect(page.getByRole("columnheader", { name: "Memory" })).toBeHidden();
  expect(await page.locator(".grid").evaluate((grid) => grid.scrollWidth - grid.clientWidth)).toBe(0);
  await button(page, /^Columns/).click();
  await page.getByRole("menuitemcheckbox", { name: "Party" }).click();
  await page.keyboard.press("Escape");
  await expect(cell(reader, "Party")).toHaveText("Reader");

  await cell(reader, "Ready").click();
  await page.keyboard.press("a");
  await expect(dialog(page)).toBeVisible();
  await button(dialog(page), "Cancel").click();
  await page.getByRole("grid").press("Enter");
  await expect(page.getByRole("region", { name: "Outlook" })).toContainText("10 messages");
  await expect(chart(page, "Messages").getByRole("slider")).toHaveAttribute(
    "aria-valuetext",
    /^Now: Ready 3, /,
  );
  await button(page, "Purge…").click();
  await button(dialog(page), "Purge 3 messages").click();
  await expect(page.locator(".toasts")).toContainText("Purged 3 messages");
  await button(page, "Back to Queues").click();
  await expect(page.getByRole("grid")).toBeFocused();
  await expect(reader).toHaveAttribute("aria-selected", "true");

  // The same message, by where it failed and by where it was kept.
  await harebell.cli("failed", "collect", "--until-empty");
  for (const name of [READER, `${READER}_DeadLetters`]) {
    await showMonitor(page, "Queues");
    await button(rowOf(page, name), "Open 1 failed message").click();
    await expect(page.getByRole("heading", { name: /^Failed/ })).toBeVisible();
    await expect(page.locator(".grid-row")).toHaveCount(1);
  }

  await showMonitor(page, "Exchanges");
  const letters = rowOf(page, "Harebell.Post.Letters");
  await expect(cell(letters, "In")).toHaveText("4");
  await expect(cell(letters, "Topic")).toHaveText("Letters");
  await button(letters, "Harebell.Post.Letters").click();
  await expect(chart(page, "Messages since the broker started")).toContainText("Messages in4");
  await expect(page.getByRole("region", { name: "Events" })).toBeVisible();
});

test("charts are read by keyboard, pinned and reordered, and the place is remembered", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.open(POST + vhost.local());
  await showMonitor(page, "Dashboard");
  await expect(main(page)).toContainText("No pinned charts");
  await button(page, "Open the overview").click();
  const node = page.locator(".node-card");
  await expect(node.getByRole("meter", { name: "Memory" })).toHaveAttribute(
    "aria-valuetext",
    /iB watermark$/,
  );
  await expect(node).toContainText(/RabbitMQ\d+\.\d+/);

  const queues = chart(page, "Queues").getByRole("slider");
  await expect(queues).toHaveAccessibleDescription(/^Queues: last 0/);
  await queues.press("Home");
  await expect(queues, "nothing was recorded then").toHaveAttribute(
    "aria-valuetext",
    /\d\d:\d\d.*: Queues –$/,
  );
  await button(chart(page, "Messages"), "Alert on this chart…").click();
  await page.getByRole("menuitem", { name: "Unacknowledged…" }).click();
  await expect(dialog(page)).toContainText("Unacknowledged");
  await button(dialog(page), "Cancel").click();

  for (const title of ["Messages", "Queues"]) {
    await button(chart(page, title), "Pin to the dashboard").click();
    await expect(button(chart(page, title), "Unpin from the dashboard")).toBeVisible();
  }
  await button(node, "Charts").click();
  await button(chart(page, "Free disk"), "Pin to the dashboard").click();
  await choose(page, "Part of Monitor", "Dashboard");
  const titles = page.getByRole("list", { name: "Pinned charts" }).getByRole("heading");
  await expect(titles).toHaveText(["Messages", "Queues", "Free disk"]);
  await button(chart(page, "Messages"), /^Move/).press("ArrowRight");
  await expect(titles).toHaveText(["Queues", "Messages", "Free disk"]);
  await page.keyboard.press("ArrowRight");
  await expect(titles).toHaveText(["Queues", "Free disk", "Messages"]);
  await drag(
    page,
    await centre(button(chart(page, "Free disk"), /^Move/)),
    await centre(chart(page, "Queues")),
  );
  await expect(titles).toHaveText(["Free disk", "Queues", "Messages"]);
  await button(chart(page, "Queues"), "Unpin from the dashboard").click();
  await expect(titles).toHaveText(["Free disk", "Messages"]);
  await button(page, "Undo").click();
  await expect(titles).toHaveText(["Free disk", "Queues", "Messages"]);

  await page.getByLabel("Range of the charts").selectOption("Last 90 days");
  await page.reload();
  await expect(titles).toHaveText(["Free disk", "Queues", "Messages"]);
  await expect(page.getByLabel("Range of the charts")).toHaveValue(`${90 * 86_400}`);

  await choose(page, "Part of Monitor", "Overview");
  await page.getByRole("switch", { name: "Background monitoring" }).click();
  const notice = page.getByRole("status").filter({ hasText: "Background monitoring is off" });
  await notice.getByRole("switch").click();
  await expect(notice).toBeHidden();
});

test("with the broker out of reach, numbers say their age and charts stay", async ({
  page,
  harebell,
  vhost,
  relay,
}) => {
  await vhost.api("PUT", "queues/~/invoices", { durable: true });
  await harebell.open(POST + relay.group);
  await showMonitor(page, "Queues");
  await button(page, "invoices").click();
  const consumers = chart(page, "Consumers").getByRole("slider");
  await expect(consumers).toHaveAccessibleDescription(/last 0/);

  relay.cut();
  await expect(main(page)).toContainText(/These numbers are from \d+ s ago/);
  await expect(button(page, "Purge…")).toBeDisabled();
  await expect(consumers).toHaveAccessibleDescription(/last 0/);
  await button(page, "Back to Queues").click();
  await expect(cell(rowOf(page, "invoices"), "Health")).toHaveText("Unknown");
  await expect(cell(rowOf(page, "invoices"), "Ready")).toHaveText("0");
  await choose(page, "Part of Monitor", "Overview");
  await expect(main(page)).toContainText("Only what was recorded can be shown");
  await expect(chart(page, "Queues").getByRole("slider")).toHaveAttribute("aria-valuetext", "Now: Queues –");
  await expect(chart(page, "Queues").getByRole("slider")).toHaveAccessibleDescription(/last 1/);

  relay.mend();
  await button(main(page), "Try again").click();
  await expect(page.locator(".grid-footer")).toContainText("Live");
});
