import { gunzipSync, gzipSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { choose } from "./deploying";
import { button, dialog, field } from "./forms";
import { expect, hold } from "./harness";
import { openMessage, pane, test } from "./resubmitting";

const JSON_TYPE = { content_type: "application/json" };
const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

const shown = (page: Page): Locator => pane(page).getByRole("textbox", { name: "Body" });
const editor = (page: Page): Locator => dialog(page).getByRole("textbox", { name: "Body to send" });
const changes = (page: Page): Locator => dialog(page).getByRole("region", { name: "Changes" });
const showPart = (page: Page, name: string): Promise<void> => choose(page, "Part of the message", name);
const packed = (bytes: Buffer) => ({ body_encoding: "base64", body: bytes.toString("base64") });
const bytesOf = ({ payload }: { payload: string }): Buffer => Buffer.from(payload, "base64");

async function saveAndResubmit(page: Page): Promise<void> {
  await button(dialog(page), "Save and resubmit…").click();
  await expect(dialog(page).getByRole("list", { name: "Destinations" })).toContainText("billing");
  await expect(changes(page).locator("ins").first()).toBeVisible();
  await button(dialog(page), "Resubmit").click();
  await expect(pane(page)).toBeHidden();
}

test("each body opens in the view that fits it, and always as text", async ({ page, estate }) => {
  await estate.open([
    { error: "json", body: '{"id":12345678901234567890.10,"note":"<img src=x>"}' },
    { error: "xml", body: "<order><id>7</id></order>" },
    { error: "binary", ...packed(EVERY_BYTE) },
    { error: "empty", body: "" },
    { error: "zipped", ...packed(gzipSync('{"inside":true}')), properties: { content_encoding: "gzip" } },
  ]);
  await openMessage(page, "json");
  await expect(shown(page).locator(".cm-line")).toHaveText([
    "{",
    '"id": 12345678901234567890.10,',
    '"note": "<img src=x>"',
    "}",
  ]);
  await choose(page, "Show the body as", "Base64");
  await expect(shown(page)).toContainText(btoa('{"id":123'));

  await openMessage(page, "xml");
  await expect(shown(page).locator(".cm-line")).toHaveText(["<order>", "<id>7</id>", "</order>"]);
  await openMessage(page, "binary");
  await expect(shown(page)).toContainText("000000  00 01 02 03");
  await openMessage(page, "empty");
  await expect(pane(page)).toContainText("The body is empty.");
  await openMessage(page, "zipped");
  await expect(shown(page)).toContainText('"inside": true');
  await field(pane(page), "Which body").selectOption("gzip raw");
  await expect(shown(page)).toContainText("000000  1f 8b");
});

test("a framework's failure is told with its trace, and a note stays", async ({ page, estate }) => {
  const headers = {
    "MT-Reason": "fault",
    "MT-Fault-ExceptionType": "System.TimeoutException",
    "MT-Fault-Message": "The ledger timed out",
    "MT-Fault-StackTrace": "   at Billing.Charge() in Charge.cs:line 42\n".repeat(2400),
    "MT-Fault-InputAddress": "rabbitmq://localhost/billing",
    tenant: { int32: "5" },
  };
  await estate.open([{ reason: undefined, origin_queue: undefined, properties: { headers } }]);
  await openMessage(page, "The ledger timed out");
  await expect(pane(page).getByRole("region", { name: "Error" })).toContainText("System.TimeoutException");
  await showPart(page, "Trace");
  await expect(pane(page)).toContainText("2,400 lines");
  await button(pane(page), "Enlarge").click();
  await expect(field(dialog(page), "Stack trace")).toContainText("Charge.cs:line 42");
  await page.keyboard.press("Escape");
  await expect(button(pane(page), "Enlarge")).toBeFocused();
  await showPart(page, "Headers");
  await expect(pane(page).getByRole("region", { name: "Headers", exact: true })).toContainText(
    "tenantint325",
  );
  await expect(pane(page).getByRole("region", { name: "a resubmit leaves out" })).toContainText(
    "MT-Fault-Message",
  );
  await showPart(page, "Details");
  await expect(pane(page)).toContainText("MassTransit");

  await page.keyboard.press("n");
  await page.keyboard.type("Ledger was down\n");
  await expect(pane(page).getByRole("button", { name: "Ledger was down" })).toBeVisible();
  await page.reload();
  await openMessage(page, "The ledger timed out");
  await expect(pane(page).getByRole("button", { name: "Ledger was down" })).toBeVisible();
  await showPart(page, "History");
  await expect(pane(page).getByRole("region", { name: "Actions" })).toContainText("Note changed");
});

test("an edit survives a reload, is shown as a diff, and changes nothing else", async ({ page, estate }) => {
  const body = '{\r\n"id":12345678901234567890.10,  "currency":"EURO"}';
  const headers = {
    tenant: { int16: "5" },
    stale: "yes",
    nested: { table: { n: { int64: "9007199254740993" } } },
  };
  await estate.open([{ error: "No such currency", body, properties: { ...JSON_TYPE, headers } }]);
  await openMessage(page, "No such currency");
  await page.keyboard.press("e");
  await expect(editor(page)).toBeFocused();
  for (const key of ["Control+End", "ArrowLeft", "ArrowLeft", "Backspace"]) await page.keyboard.press(key);
  await expect(changes(page).locator("del")).toHaveText('"currency": "EURO"');
  await expect(changes(page).locator("ins")).toHaveText('"currency": "EUR"');

  await choose(page, "Part to edit", "Headers");
  await field(dialog(page), "Value of tenant").fill("70000");
  await expect(dialog(page).getByRole("alert")).toContainText("int16");
  await expect(button(dialog(page), "Save")).toBeDisabled();
  await field(dialog(page), "Type of tenant").selectOption("int32");
  await button(dialog(page), "Remove stale").click();
  await choose(page, "Part to edit", "Properties");
  await field(dialog(page), "correlation_id").fill("night-1");

  await page.reload();
  await openMessage(page, "No such currency");
  await button(pane(page), "Go on editing").click();
  await expect(changes(page).locator("ins")).toHaveText([
    '"currency": "EUR"',
    "tenant: 70000 int32",
    "correlation_id: night-1",
  ]);
  await expect(changes(page)).not.toContainText("nested");
  await saveAndResubmit(page);

  const [sent] = await estate.deliveries("billing");
  expect(bytesOf(sent).toString()).toBe(body.replace("EURO", "EUR"));
  expect(sent.properties).toMatchObject({ correlation_id: "night-1", headers: { tenant: 70000 } });
  expect(Object.keys(sent.properties.headers)).not.toContain("stale");
});

test("a saved edit can be reverted, and a body that was only looked at keeps its bytes", async ({
  page,
  estate,
}) => {
  const body = '\ufeff{"a":1.0,\r\n"b":\n[]}';
  await estate.open([{ error: "Odd", body, properties: JSON_TYPE }]);
  await openMessage(page, "Odd");
  await button(pane(page), "Edit").click();
  await button(dialog(page), "Format").click();
  await expect(changes(page)).toContainText("Only white space differs");
  await button(dialog(page), "Save").click();
  await showPart(page, "Edits");
  await button(pane(page), "Revert to the original").click();
  await expect(pane(page).getByText("Edited", { exact: true })).toBeHidden();
  await button(page, "Undo").click();
  await button(pane(page), "Revert to the original").click();
  await expect(pane(page).getByText("Edited", { exact: true })).toBeHidden();

  await button(pane(page), "Edit").click();
  await choose(page, "Edit the body as", "Hex");
  await expect(editor(page)).toContainText("ef bb bf 7b");
  await button(dialog(page), "Close").click();
  await button(pane(page), "Resubmit").click();
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  expect((await estate.deliveries("billing")).map(bytesOf)).toEqual([Buffer.from(body)]);
});

test("a compressed body is edited opened, and a binary one as hex", async ({ page, estate }) => {
  await estate.open([
    { error: "zipped", ...packed(gzipSync("total=")), properties: { content_encoding: "gzip" } },
    { error: "binary", ...packed(EVERY_BYTE) },
  ]);
  for (const [message, typed] of [
    ["zipped", "12"],
    ["binary", " 0a"],
  ]) {
    await openMessage(page, message);
    await button(pane(page), "Edit").click();
    await editor(page).press("Control+End");
    await page.keyboard.type(typed);
    await saveAndResubmit(page);
  }
  const [zipped, binary] = (await estate.deliveries("billing")).map(bytesOf);
  expect(gunzipSync(zipped).toString()).toBe("total=12");
  expect(binary).toEqual(Buffer.concat([EVERY_BYTE, Buffer.of(10)]));
});

test("a body of 15 MiB is shown in parts, and can be edited", async ({ page, estate }) => {
  await estate.open([{ error: "Too large", body: `["${"x".repeat((15 << 20) - 4)}"]` }]);
  await openMessage(page, "Too large");
  await expect(pane(page)).toContainText("Part 1 of 40");
  await choose(page, "Show the body as", "Hex");
  await button(pane(page), "Next part").click();
  await expect(shown(page)).toContainText("010000  78 78");
  await button(pane(page), "Edit").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type("7");
  await expect(changes(page).locator("ins mark")).toHaveText("7");
  await expect(dialog(page)).toContainText("too large to keep over a restart");
});

test("a message of unknown outcome waits for a decision", async ({ page, estate }) => {
  await estate.open(["arrived", "lost", "later"].map((error) => ({ error, body: error, status: "unknown" })));
  await openMessage(page, "arrived");
  await button(pane(page), "Mark as resolved").click();
  await expect(page.locator(".grid-row")).toHaveCount(2);

  await openMessage(page, "lost");
  await button(pane(page), "Send again…").click();
  await expect(dialog(page)).toContainText("would then arrive twice");
  await button(dialog(page), "Resubmit").click();
  await expect(page.locator(".grid-row")).toHaveCount(1);
  expect((await estate.deliveries("billing")).map(bytesOf).map(String)).toEqual(["lost"]);

  await openMessage(page, "later");
  await button(pane(page), "Back to unresolved").click();
  await expect(pane(page)).toBeHidden();
  await openMessage(page, "later");
  await expect(button(pane(page), "Resubmit")).toBeVisible();
});

test("an EasyNetQ message is shown and sent without its envelope", async ({ page, estate }) => {
  const inner = '{"id":12345678901234567890}';
  const body = JSON.stringify({
    RoutingKey: "Orders.Created",
    Exchange: "orders",
    Queue: "shipping",
    Exception: "System.TimeoutException: The carrier timed out\n   at Shipping.Book()",
    Message: inner,
    BasicProperties: { ContentType: "application/json", CorrelationId: "night-1" },
  });
  await estate.open([{ reason: undefined, origin_queue: undefined, body }]);
  await openMessage(page, "The carrier timed out");
  await expect(shown(page).locator(".cm-line")).toHaveText(["{", '"id": 12345678901234567890', "}"]);
  await field(pane(page), "Which body").selectOption("EasyNetQ envelope");
  await expect(shown(page)).toContainText('"Queue": "shipping"');
  await showPart(page, "Trace");
  await expect(field(pane(page), "Stack trace")).toContainText("at Shipping.Book()");

  await button(pane(page), "Resubmit").click();
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  const [sent] = await estate.deliveries("shipping");
  expect(bytesOf(sent).toString()).toBe(inner);
  expect(sent.properties).toMatchObject({ ...JSON_TYPE, correlation_id: "night-1" });
});

for (const [action, command, said] of [
  ["Resubmit", "failed.resubmit", "Resubmitted 1 message"],
  ["Discard", "failed.mark", "Discarded 1 message"],
]) {
  test(`the next message stays open when "${action}" of the one before ends`, async ({ page, estate }) => {
    await estate.open([{ error: "first" }, { error: "second" }]);
    await openMessage(page, "first");
    const answer = await hold(page, command);
    await button(pane(page), action).click();
    await openMessage(page, "second");
    answer();
    await expect(page.locator(".toasts")).toContainText(said);
    await expect(page.locator(".grid-row")).toHaveCount(1);
    await expect(pane(page).getByRole("region", { name: "Error" })).toContainText("second");
  });
}
