import type { Page } from "@playwright/test";
import { answer, command } from "./canvas";
import { inMemory, pane, rows } from "./clients";
import { choose, main, showView } from "./deploying";
import { chips, fromMenu, group, jsonLines, list, store, tally, timeout, timeouts, toasts } from "./failures";
import { button, dialog, enter, field } from "./forms";
import { expect, type Harebell, hold, test } from "./harness";

test.use({ timezoneId: "UTC" });

const refused = (n: number, more = {}): object =>
  timeout(n, {
    party: "Warehouse",
    origin_queue: "warehouse",
    exception_type: "CarrierRefused",
    error: `No postcode for <b>ORD-${n}</b>`,
    ...more,
  });

/** Twelve timeouts just after nine, and three refusals an hour later. */
const INCIDENT = [...timeouts(1, 12), refused(3601), refused(3602), refused(3603)];

async function show(page: Page, harebell: Harebell, messages: object[], groupKeys = ""): Promise<void> {
  await harebell.import(inMemory() + groupKeys);
  if (messages.length > 0) await store(harebell, messages);
  await harebell.open();
  await showView(page, "Failed");
}

test("groups, the chart and chips narrow the list", async ({ page, harebell }) => {
  await show(page, harebell, INCIDENT);
  await expect(tally(page)).toHaveText("15 messages");
  await expect(rows(page).first()).toContainText("No postcode for <b>ORD-3603</b>");
  await expect(group(page, "timed out").locator("strong")).toHaveText("12");

  await group(page, "No postcode").click();
  await expect(tally(page)).toHaveText("3 messages");
  await expect(chips(page)).toContainText("No postcode");
  await group(page, "timed out").click();
  await expect(tally(page)).toHaveText("12 messages");
  await button(page, "Remove the filter Cause").click();

  await button(page, "By cause").click();
  await page.getByRole("menuitemradio", { name: "Party" }).click();
  await expect(group(page, "Warehouse").locator("strong")).toHaveText("3");
  await fromMenu(page, "Filter", "Queue…");
  await answer(page, "warehouse");
  await expect(tally(page)).toHaveText("3 messages");
  await expect(group(page, "Billing")).toHaveCount(0);
  await button(chips(page), "Clear").click();

  const chart = page.getByRole("slider", { name: "Failures over time" });
  await expect(chart).toHaveAttribute("aria-valuemax", "60");
  const { x, y, width } = await chart.boundingBox();
  await page.mouse.move(x + 2, y + 20);
  await expect(page.locator(".chart-caption")).toContainText("12 failures 4 Mar 2025 09:00 – 09:01");
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 20);
  await page.mouse.up();
  await expect(tally(page)).toHaveText("12 messages");

  await button(chips(page), "4 Mar 2025 09:00 – 09:31").click();
  await field(dialog(page), "From").fill("2025-03-04 10:00");
  await expect(dialog(page)).toContainText("This must be the later time.");
  await enter(field(dialog(page), "Before"), "");
  await expect(tally(page)).toHaveText("3 messages");
  await expect(chart).toHaveAttribute("aria-valuemax", "3");
  await chart.press("End");
  await chart.press("Enter");
  await expect(rows(page)).toHaveText([/ORD-3603/]);
});

test("text and JSONPath find messages, and a search can be saved", async ({ page, harebell }) => {
  await show(page, harebell, INCIDENT);
  const search = field(main(page), "Search messages");
  await search.fill("ORD-3602");
  await expect(rows(page)).toHaveText([/ORD-3602/]);
  await search.fill("stcode");
  await expect(main(page)).toContainText("No unresolved message matches");
  await button(page, "Search inside words").click();
  await expect(tally(page)).toHaveText("3 messages");
  await search.fill("");
  await expect(chips(page)).toHaveCount(0);

  await fromMenu(page, "Filter", "JSONPath…");
  const path = field(main(page), "JSONPath");
  await expect(path).toBeFocused();
  await enter(path, "$.total[");
  await expect(path).toHaveAttribute("aria-invalid", "true");
  await expect(path).toHaveAccessibleDescription(/\w/);
  await enter(path, "$.total > 10");
  await expect(tally(page)).toHaveText("5 messages");

  await fromMenu(page, "Saved", "Save this search…");
  await enter(field(dialog(page), "Name"), "Large orders");
  await expect(button(page, "Large orders")).toBeVisible();
  await page.reload();
  await expect(tally(page)).toHaveText("15 messages");
  await fromMenu(page, "Saved", "Large orders");
  await expect(path).toHaveValue("$.total > 10");
  await expect(tally(page)).toHaveText("5 messages");
  await command(page, "Delete a saved search", "Large orders");
  await expect(button(page, "Saved")).toBeVisible();
});

test("what a crash left in doubt is pointed out, and is not discarded with the rest", async ({
  page,
  harebell,
}) => {
  await show(page, harebell, [
    timeout(1),
    timeout(2, { status: "unknown" }),
    timeout(3, { possible_duplicate: true }),
  ]);
  await button(page, "1 possible duplicate").click();
  await expect(rows(page)).toHaveText([/ORD-3/]);
  await expect(rows(page).getByRole("img", { name: "Possible duplicate" })).toBeVisible();
  await button(page, "1 of unknown outcome").click();
  await expect(rows(page)).toHaveText([/ORD-2.*Outcome unknown/]);
  await button(chips(page), "Clear").click();

  await expect(tally(page)).toHaveText("3 messages");
  await fromMenu(page, "Actions for these messages", "Discard all…");
  await expect(dialog(page)).toContainText("This leaves out 1 message of unknown outcome.");
  await button(dialog(page), "Discard 2").click();
  await expect(toasts(page)).toContainText("Discarded 2 messages");
  await expect(rows(page)).toHaveText([/ORD-2/]);
});

test("a long list is read as it is scrolled, and holds still under an open message", async ({
  page,
  harebell,
}) => {
  await show(page, harebell, timeouts(1, 3000));
  await rows(page).nth(2).click();
  await expect(pane(page)).toContainText("ORD-2998");
  await store(harebell, timeouts(3001, 3005));
  await expect(button(page, "Show new failures")).toBeVisible();
  await expect(rows(page).nth(2)).toContainText("ORD-2998");

  await list(page).press("End");
  await expect(pane(page)).toContainText("Order ORD-1 timed out");
  await expect(rows(page).last()).toBeInViewport({ ratio: 1 });
  expect(await rows(page).count()).toBeLessThan(60);
  await list(page).press("Shift+Home");
  await expect(tally(page)).toHaveText("3,000 of 3,000 messages");
  await rows(page).first().getByRole("checkbox").click();
  await expect(button(page, "Resubmit 2,999 selected…")).toBeVisible();

  await button(page, "Show new failures").click();
  await expect(rows(page).first()).toContainText("ORD-3005");
  await button(list(page), "Failed").click();
  await expect(rows(page).first()).toContainText("ORD-1 ");
});

test("a list too tall for a browser still scrolls row by row, to its last", async ({ page, harebell }) => {
  const total = 2_000_000;
  await page.route("**/api/failed.list", async (route) => {
    const { offset, limit, ...request } = route.request().postDataJSON();
    const [row] = (await (await route.fetch({ postData: request })).json()).messages;
    const places = Array.from({ length: Math.min(limit, total - offset) }, (_, n) => offset + n + 1);
    await route.fulfill({
      json: { total, messages: places.map((id) => ({ ...row, id, error: `Row ${id}.` })) },
    });
  });
  await show(page, harebell, [timeout(1)]);
  const scroller = page.locator(".grid");
  await scroller.evaluate((grid) => grid.scrollTo(0, (grid.scrollHeight - grid.clientHeight) / 2));
  const middle = rows(page).filter({ hasText: "Row 1000000." });
  await expect(middle).toBeInViewport();

  const { y } = await middle.boundingBox();
  const before = await scroller.evaluate((grid) => grid.scrollTop);
  await scroller.evaluate((grid) => grid.scrollBy(0, 96));
  // At rest the scroll bar is put back in proportion, and the rows stay where the wheel left them.
  await expect.poll(() => scroller.evaluate((grid) => grid.scrollTop)).toBeLessThan(before + 20);
  expect((await middle.boundingBox()).y).toBe(y - 96);

  await scroller.evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect(rows(page).filter({ hasText: `Row ${total}.` })).toBeInViewport({ ratio: 1 });
  await list(page).press("Control+Home");
  await expect(rows(page).filter({ hasText: "Row 1." })).toBeInViewport({ ratio: 1 });
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("messages are discarded, resolved and restored, with undo and on record", async ({ page, harebell }) => {
  await show(page, harebell, INCIDENT);
  await rows(page).nth(0).getByRole("checkbox").click();
  await rows(page).nth(1).getByRole("checkbox").click();
  await page.keyboard.press("Delete");
  await expect(tally(page)).toHaveText("13 messages");
  await toasts(page).getByText("Undo", { exact: true }).click();
  await expect(tally(page)).toHaveText("15 messages");

  await fromMenu(group(page, "timed out"), "Actions for this group", "Mark this group as resolved…");
  await expect(dialog(page)).toContainText("Mark 12 messages as resolved");
  await button(dialog(page), "Mark 12 as resolved").click();
  await expect(tally(page)).toHaveText("3 messages");
  await choose(page, "Status", "Resolved 12");
  await expect(tally(page)).toHaveText("12 messages");
  await rows(page).first().getByRole("checkbox").click();
  await button(page, "Restore 1 selected").click();
  await expect(tally(page)).toHaveText("11 messages");

  await fromMenu(page, "History and settings", "Audit trail");
  const entry = dialog(page)
    .getByRole("row")
    .filter({ has: page.getByRole("cell", { name: "resolve", exact: true }) });
  await expect(entry).toContainText("12");
  await button(entry, "Undo").click();
  await expect(toasts(page)).toContainText("Undone for 11 messages");
  await button(dialog(page), "Close").click();
  await expect(main(page)).toContainText("Nothing resolved yet");
});

test("a protected group's name is typed to discard, and to shorten its retention", async ({
  page,
  harebell,
}) => {
  await show(page, harebell, INCIDENT, "protected = true\n");
  await rows(page).first().click();
  await page.keyboard.press("Delete");
  await expect(button(dialog(page), "Discard 1")).toBeDisabled();
  await enter(dialog(page).getByLabel("Desk is protected"), "Desk");
  await expect(tally(page)).toHaveText("14 messages");

  await fromMenu(page, "History and settings", "Retention…");
  await expect(field(dialog(page), "Days for resolved")).toHaveValue("30");
  await field(dialog(page), "Discarded").selectOption("Remove after");
  await field(dialog(page), "Days for discarded").fill("0");
  await dialog(page).getByLabel("Desk is protected").fill("Desk");
  await button(dialog(page), "Save and remove 1 message").click();
  await expect(toasts(page)).toContainText("Removed 1 message for good");
  await expect(page.getByRole("radiogroup", { name: "Status" })).toContainText(
    "Unresolved 14Resolved 0Discarded 0",
  );
});

test("what is imported can be exported, and is not stored twice", async ({ page, harebell }) => {
  await show(page, harebell, []);

  async function importText(text: string): Promise<void> {
    const file = { name: "failed.jsonl", mimeType: "text/plain", buffer: Buffer.from(text) };
    await dialog(page).locator("[type=file]").setInputFiles(file);
    await button(dialog(page), "Import").click();
  }

  await command(page, "Import failed messages");
  await importText(`${jsonLines(INCIDENT)}not JSON\n`);
  await expect(dialog(page).getByRole("alert")).toContainText("16");
  await importText(jsonLines(INCIDENT));
  await expect(tally(page)).toHaveText("15 messages");

  await fromMenu(group(page, "No postcode"), "Actions for this group", "Export this group…");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(dialog(page), "Export").click(),
  ]);
  const text = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  expect(
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).party),
  ).toEqual(Array(3).fill("Warehouse"));

  await expect(dialog(page)).toHaveCount(0);
  await command(page, "Import failed messages");
  await importText(text);
  await expect(toasts(page)).toContainText("Imported 0 messages; 3 stored already");
});

test("CSV keeps a formula as text, on its way in and out", async ({ page, harebell }) => {
  await show(page, harebell, []);

  async function importCsv(buffer: Buffer): Promise<void> {
    await expect(dialog(page)).toHaveCount(0);
    await command(page, "Import failed messages");
    await dialog(page).locator("[type=file]").setInputFiles({ name: "A.CSV", mimeType: "text/csv", buffer });
    await button(dialog(page), "Import").click();
  }

  await importCsv(Buffer.from("source_queue,reason,error,body\r\nbilling_error,error,'=1+1,@Müller\r\n"));
  await expect(rows(page)).toHaveText([/[^']=1\+1/]);
  await fromMenu(page, "Actions for these messages", "Export all…");
  await choose(page, "Format", "CSV");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(dialog(page), "Export").click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/\.csv$/);
  const file = Buffer.concat(await (await download.createReadStream()).toArray());
  expect(file.toString()).toMatch(/^\ufeff.*\r\n.*"'=1\+1".*"'@Müller"/);
  await importCsv(file);
  await expect(toasts(page)).toContainText("Imported 0 messages; 1 stored already");
});

test("nothing is done to a list that has yet to follow the keys", async ({ page, harebell }) => {
  await show(page, harebell, timeouts(1, 1000));
  await rows(page).first().click();
  await expect(pane(page)).toContainText("ORD-1000");
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/api/failed.list", (route) => released.then(() => route.continue()));
  await list(page).press("End");
  await list(page).press("Delete");
  release();
  await expect(pane(page)).toContainText("Order ORD-1 timed out");
  await expect(tally(page)).toHaveText("1,000 messages");
  await page.unrouteAll({ behavior: "ignoreErrors" });

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await field(main(page), "Search messages").fill("ORD-777");
  await expect(button(page, "Resubmit all…")).toBeDisabled();
  await page.clock.resume();
  await expect(button(page, "Resubmit all that match…")).toBeEnabled();
});

test("a range is refused if the list has moved between its ends", async ({ page, harebell }) => {
  await show(page, harebell, timeouts(1, 3000));
  await rows(page).first().click();
  await expect(pane(page)).toContainText("ORD-3000");
  await page.route("**/api/failed.list", (route) => {
    const request = route.request().postDataJSON();
    return route.continue({ postData: request.limit === 3000 ? { ...request, offset: 1 } : request });
  });
  await list(page).press("Shift+End");
  await expect(toasts(page)).toContainText("The list has changed.");
  await expect(tally(page)).toHaveText("3,000 messages");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("what is picked during a discard outlasts it, as does the palette's highlight", async ({
  page,
  harebell,
}) => {
  await show(page, harebell, timeouts(1, 5));
  for (const n of [0, 1]) await rows(page).nth(n).getByRole("checkbox").click();
  await expect(tally(page)).toHaveText("2 of 5 messages");
  const release = await hold(page, "failed.mark");
  await page.keyboard.press("Delete");
  await rows(page).nth(2).getByRole("checkbox").click();
  await expect(tally(page)).toHaveText("3 of 5 messages");

  await page.keyboard.press("Control+k");
  await expect(dialog(page).getByRole("combobox")).toBeFocused();
  await page.keyboard.press("ArrowUp");
  const highlighted = dialog(page).getByRole("option", { selected: true });
  const before = await highlighted.textContent();
  release();
  await expect(page.locator(".failed-bar [role=status]")).toHaveText("1 of 3 messages");
  await expect(highlighted).toHaveText(before);
});
