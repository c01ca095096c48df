import { arrow, canvas, card, command } from "./canvas";
import { main, POST, READER, showView, topBar, withTransport } from "./deploying";
import { button, dialog } from "./forms";
import { expect } from "./harness";
import { endpoint, glance, pane, part, test, verdict } from "./health";
import { start } from "./node";

const LETTER = ["send", "--party", "Writer", "--topic", "Letters.Sent", "--body", "Dear Reader"];

test("back-pressure spreads from a full queue to its sender, and is traced and mended", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(`${withTransport("max_length = 20")}${vhost.local()}`);
  await harebell.cli("deploy", "--yes");
  await harebell.cli(...LETTER, "--count", "17");
  await harebell.open();

  await expect(button(card(page, "Reader"), /^Absent receiver · (queue filling|full in)/)).toBeVisible();
  await expect(card(page, "Reader")).toContainText("17 queued");
  await expect(button(card(page, "Writer"), "At risk")).toBeVisible();
  await expect(arrow(page, "Writer sends Letters.#")).toHaveAttribute("data-pressure", "warning");
  await expect(glance(page)).toContainText("Degraded · Queue filling");

  await harebell.cli(...LETTER, "--count", "3");
  // Each attempt ends at its first refusal.
  await expect(async () => {
    await expect(harebell.cli(...LETTER)).rejects.toThrow();
    await expect(button(card(page, "Writer"), "Refused")).toBeVisible({ timeout: 700 });
  }).toPass({ timeout: 30_000 });
  await expect(button(card(page, "Reader"), "Absent receiver · queue full")).toBeVisible();
  await expect(button(card(page, "Writer"), /^Open \d+ failed messages? of Writer/)).toBeVisible();
  await expect(button(card(page, "Letters"), "Health of Letters: Failed")).toBeVisible();
  await expect(arrow(page, "Reader receives Letters.#")).toHaveAttribute("data-pressure", "bad");
  await expect(arrow(page, "Courier receives Parcels.#")).not.toHaveAttribute("data-pressure");

  await button(card(page, "Reader"), "Absent receiver · queue full").click();
  await expect(verdict(page)).toContainText("Local is failing");
  await expect(pane(page).getByRole("heading", { level: 2 })).toHaveText("Reader");
  await expect(part(page, "Flow control").getByRole("listitem")).toHaveText([
    "Cause: absent receiverReader",
    `Queue full${READER}`,
    "TopicLetters",
    /^Senders: (will be )?refusedWriter$/,
  ]);

  await button(pane(page), "Purge…").click();
  await button(dialog(page), "Purge 20 messages").click();
  await expect(part(page, "Flow control")).toBeHidden();
  await expect(endpoint(page, "Reader")).toContainText("Idle");
  await expect(part(pane(page), "Events")).toContainText(/Queue filling.*ended/);
});

test("rates are on the arrows, lead on by keyboard, and are marked when the broker goes", async ({
  page,
  harebell,
  relay,
}) => {
  await harebell.import(`${POST}${relay.group}`);
  await harebell.cli("deploy", "--yes");
  await harebell.open();
  const sender = start(...LETTER, "--count", "1000", "--rate", "10");
  const sent = button(canvas(page), /^Writer sends Letters at [1-9]/);
  try {
    await expect(sent).toBeVisible();
    await expect(button(canvas(page), /^Reader receives Letters at [1-9]/)).toBeVisible();
    await expect(card(page, "Letters")).toContainText(/[1-9][\d.]*\/s/);

    await command(page, "Reader");
    await canvas(page).press("q");
    await expect(main(page).getByRole("heading", { name: READER })).toBeVisible();
    await showView(page, "Design");
    await canvas(page).press("i");
    await expect(pane(page).getByRole("heading", { level: 2 })).toHaveText("Reader");
    await showView(page, "Design");
    await expect(sent).toBeVisible();
    relay.cut();
  } finally {
    sender.kill();
  }

  await expect(page.getByText(/^Offline\. These numbers are from/)).toBeVisible();
  await expect(sent).toBeVisible();
  await expect(button(canvas(page), /^Health of/)).toHaveCount(0);
  await button(topBar(page), /^Offline · /).click();
  await expect(verdict(page)).toContainText(/Live is offline\s*Since .*(next try in|trying again)/);
  await expect(endpoint(page, "Reader")).toContainText("Unknown");
  await endpoint(page, "Reader").click();
  await expect(part(pane(page), "Connections")).toContainText("They cannot be read now");

  relay.mend();
  await expect(verdict(page)).toContainText("Live is degraded");
});
