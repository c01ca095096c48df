import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import type { Locator, Page } from "@playwright/test";
import { badge, fill, items, showAlerts, test } from "./alerts";
import { COURIER, choose, main, POST, READER, showView, step } from "./deploying";
import { chips, fromMenu, store, tally, timeout, toasts } from "./failures";
import { button, dialog, dock, field, showTab } from "./forms";
import { expect, hold } from "./harness";

const ESTATE = 'format = 1\nname = "Estate"\n';
const HOSTILE = '<img src=x onerror="alert(1)"> {{rule}}';

/** The hook is mended only after the click, or the engine's own retry could take the button away. */
async function retry(page: Page, hook: { status: number }, control: Locator): Promise<void> {
  const answer = await hold(page, "delivery.retry");
  await control.click();
  hook.status = 200;
  answer();
}

test("a rule made in the form fires, is notified and attended to, and ends in the history", async ({
  page,
  harebell,
  vhost,
  hook,
}) => {
  await vhost.api("PUT", "vhosts/~");
  await fill(vhost, HOSTILE, 3);
  await fill(vhost, "orders", 5);
  await fill(vhost, "quiet", 0);
  hook.status = 503;
  await harebell.open(`${ESTATE}${vhost.local()}[channels.Ops]\nwebhook = "${hook.url}"\n`);
  await showView(page, "Design");
  await page.keyboard.press("Control+5");
  await button(page, "Make a rule of your own").click();

  const form = dialog(page);
  await expect(field(form, "Name")).toHaveValue("Queue ready");
  await expect(field(form, "Threshold")).toBeFocused();
  await expect(button(form, "Add rule")).toBeDisabled();
  await field(form, "Threshold").fill("many");
  await expect(form).toContainText('"many" is not a number');
  await field(form, "Threshold").fill("2");
  await field(form, "For at least").fill("soon");
  await expect(field(form, "For at least")).toHaveAttribute("aria-invalid", "true");
  await field(form, "For at least").fill("");
  await expect(field(form, "Preview")).toContainText("It would fire for 2 of 3 queues");
  await expect(field(form, "Present figures")).toContainText(HOSTILE);
  await choose(page, "Severity", "Critical");
  await field(form, "Ops").check();
  await button(form, "Add rule").click();

  await expect(toasts(page)).toContainText("Critical: Queue ready");
  await button(toasts(page), "Show").click();
  const firing = items(page, "Firing alerts");
  const [hostile, orders] = [firing.filter({ hasText: HOSTILE }), firing.filter({ hasText: "orders" })];
  await expect(orders).toContainText(/Critical.*Queue ready.*Ready above 2.*5 when it fired/);
  await expect(badge(page)).toHaveText("2");
  await expect(badge(page)).toHaveClass(/tone-bad/);

  await button(page, "Show deliveries").click();
  const delivery = items(page, "Deliveries").filter({ hasText: "To Ops" });
  await expect(delivery).toContainText(/Retrying.*503.*attempt/);
  await retry(page, hook, button(delivery, "Retry"));
  await expect(delivery).toContainText("Sent");
  expect(JSON.parse(hook.received.at(-1)?.body ?? "")).toMatchObject({
    rule: "Queue ready",
    state: "firing",
  });

  await showAlerts(page, "Firing");
  await hostile.getByRole("checkbox").click();
  await button(page, "Acknowledge selected").click();
  await expect(hostile).toContainText("Acknowledged by");
  await expect(badge(page)).toHaveText("1");
  await button(orders, "Snooze").click();
  await page.getByRole("group", { name: "Only orders" }).getByText("For 1 hour").click();
  await expect(items(page, "Snoozes")).toContainText(/Queue ready orders.*for 1 h/);
  await expect(badge(page)).toBeHidden();
  await button(page, "End snooze").click();
  await button(page, "Acknowledge all").click();
  await expect(orders).toContainText("Acknowledged by");

  await orders.getByTitle("Show its figures").click();
  await expect(page.getByRole("region", { name: "Monitor", exact: true })).toContainText("orders");
  await vhost.take("orders");
  await showView(page, "Alerts");
  await expect(page.getByRole("grid", { name: "Ended alerts" })).toContainText(/orders.*Recovered \(0\)/);
  await expect(firing).toHaveCount(1);

  await showAlerts(page, "Report");
  await expect(field(main(page), "Over time")).toContainText("2 alerts");
  await field(main(page), "By severity").getByRole("button", { name: "Critical" }).click();
  await expect(field(main(page), "Over time")).toContainText("with the severity Critical");
  await expect(field(main(page), "By metric")).toContainText(/Ready\s*2/);
});

test("rules are added, changed and removed as edits of the design, with undo", async ({
  page,
  harebell,
  vhost,
}) => {
  const idle = '[alerts.Idle]\nsource = "queue"\nparty = "Writer"\nmetric = "memory"\nabove = 2147483648\n';
  await harebell.open(POST + vhost.local() + idle);
  await showTab(page, "Problems");
  await dock(page).getByText("watches no queue").click();
  const form = dialog(page);
  await expect(field(form, "Threshold")).toHaveValue("2 GiB");
  await expect(form).toContainText("Writer does not receive");
  await field(form, "Party").selectOption("Reader");
  await field(form, "Name").fill("Heavy.");
  await expect(form).toContainText("A name takes letters");
  await field(form, "Name").fill("Heavy");
  await button(form, "Save").click();
  const rules = items(page, "Rules");
  await expect(rules).toHaveText([/Heavy.*Memory above 2.*GiB.*any queue of Reader/]);

  await button(page, "Add all").click();
  await expect(rules).toHaveCount(6);
  await page.keyboard.press("Control+z");
  await expect(rules).toHaveCount(1);
  await field(main(page), "Heavy is on").click();
  await expect.poll(harebell.exported).toContain("enabled = false");
  await fromMenu(page, "More for Heavy", "Duplicate");
  await expect(rules).toHaveCount(2);
  await fromMenu(page, "More for Heavy", "Rename…");
  await field(form, "Name").fill("Light");
  await button(form, "Rename").click();
  await fromMenu(page, "More for Light", "Remove");
  await expect(rules).toHaveCount(1);
  await button(toasts(page), "Undo").click();
  await expect(rules).toHaveCount(2);

  await showView(page, "Design");
  await expect(main(page)).not.toContainText("Changed elsewhere");
  await page.keyboard.press("g");
  await page.keyboard.type("Light");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Edit Light" })).toBeVisible();
});

test("a channel is tested before it is saved, and its secrets stay out of the solution", async ({
  page,
  harebell,
  vhost,
  hook,
}) => {
  await harebell.open(ESTATE + vhost.local());
  await showAlerts(page, "Channels");
  const channels = items(page, "Channels");
  await button(channels.first(), "Test").click();
  await expect(channels.first().getByRole("alert")).toContainText(/window/i);

  const form = dialog(page);
  await button(page, "New channel").click();
  await field(form, "Address").fill(`${hook.url}?token=hush`);
  await expect(field(form, "The address is a secret")).toBeChecked();
  await field(form, "Name").fill("On call");
  await expect(field(form, "Address variable")).toHaveValue("ON_CALL_URL");
  await field(form, "Send an Authorization header").click();
  await field(form, "Header value").fill("Bearer whisper");
  await form.getByText("Body", { exact: true }).click();
  await field(form, "Body template").fill('{"say": {{rul}}}');
  await expect(form).toContainText("{{rul}} is no placeholder");
  await field(form, "Body template").fill('{"say": "');
  await button(form, "{{state}}").click();
  await page.keyboard.type('"}');
  hook.status = 403;
  await button(form, "Test").click();
  await expect(form.getByRole("alert")).toContainText("403");
  hook.status = 200;
  await button(form, "Test").click();
  await expect(form).toContainText("The test was delivered");
  expect(hook.received.at(-1)).toEqual({
    path: "/ops?token=hush",
    authorization: "Bearer whisper",
    body: '{"say": "test"}',
  });
  await button(form, "Add channel").click();
  await expect(toasts(page)).toContainText("kept until Harebell closes");
  await button(channels.last(), "Test").click();
  await expect(channels.last()).toContainText("The test was delivered");

  await button(page, "New channel").click();
  await choose(page, "Kind of channel", "E-mail");
  await field(form, "To").fill("ops@example.com, nobody");
  await expect(form).toContainText('"nobody" is not one e-mail address');
  await field(form, "To").fill("ops@example.com");
  await field(form, "SMTP host").fill("127.0.0.1");
  await field(form, "Port").fill("99999");
  await expect(form).toContainText("A port is from 1 to 65535");
  await field(form, "Port").fill(`${hook.port}`);
  await field(form, "User").fill("alerts");
  await field(form, "Send as HTML").click();
  await expect(field(form, "Preview")).toContainText("<h2>");
  await button(form, "Add channel").click();
  await expect(channels.last()).toContainText("MAIL_PASSWORD has no value");

  const exported = await harebell.exported();
  expect(exported).toContain('webhook_env = "ON_CALL_URL"');
  expect(exported).not.toMatch(/hush|whisper/);
});

test("while the broker cannot be read, silence is not shown as good news", async ({ page, harebell }) => {
  const deaf = createServer((socket) => socket.destroy());
  await once(deaf.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = deaf.address() as AddressInfo;
  await harebell.open(
    `${ESTATE}[groups.Far]\nservers = [{ host = "127.0.0.1", port = ${port}, management_port = ${port} }]\n`,
  );
  await showAlerts(page, "Firing");
  await button(page, "Add the ready-made rules").click();
  await expect(main(page)).toContainText("Nothing is firing, but the broker cannot be read");

  await showAlerts(page, "Rules");
  await page.getByRole("switch", { name: "Monitoring" }).click();
  await expect(main(page)).toContainText("Monitoring is off for Far");
  await field(main(page), "Monitor Far").click();
  await expect(main(page)).not.toContainText("Monitoring is off");

  await items(page, "Rules").getByTitle("Edit this rule").filter({ hasText: "Broker unreachable" }).click();
  await expect(field(dialog(page), "Threshold")).toBeHidden();
  await field(dialog(page), "For at least").fill("");
  await button(dialog(page), "Save").click();
  await button(page, "1 firing").click();
  await expect(items(page, "Firing alerts")).toContainText(/Critical.*Broker unreachable/);
  deaf.close();
});

test("rules that wait for a password say so", async ({ page, harebell }) => {
  const { amqp, management } = await harebell.ports();
  const server = `{ host = "127.0.0.1", port = ${amqp}, management_port = ${management} }`;
  const rule = '[alerts.Down]\nsource = "broker"\nmetric = "unreachable"\n';
  await harebell.open(`${ESTATE}[groups.Far]\nservers = [${server}]\nusername = "ops"\n${rule}`);
  await button(dialog(page), "Cancel").click();
  await showAlerts(page, "Rules");
  await expect(main(page)).toContainText("No rule is evaluated until Far has its password");
  await button(main(page), "Enter password").click();
  await expect(field(dialog(page), "Password")).toBeFocused();
});

test("an alert leads to the drift or the failed messages that it is about", async ({
  page,
  harebell,
  vhost,
}) => {
  const drift = '[alerts.Drift]\nsource = "broker"\nmetric = "drift"\n';
  const failing = '[alerts.Failing]\nsource = "queue"\nmetric = "dead_letters"\nabove = 0\n';
  await harebell.import(POST + vhost.local() + drift + failing);
  await harebell.cli("deploy", "--yes");
  await vhost.api("DELETE", `queues/~/${COURIER}`);
  await store(harebell, [timeout(1, { origin_queue: READER, party: "Reader" }), timeout(2)]);
  await harebell.open();
  await showView(page, "Alerts");
  await button(page, "Failed messages").click();
  await expect(chips(page)).toContainText(READER);
  await expect(tally(page)).toHaveText("1 message");
  await showView(page, "Alerts");
  await page.getByTitle("Show the drift").click();
  await expect(step(page, "create queue", COURIER)).toContainText("Drift");
  await showView(page, "Failed");
  await expect(tally(page)).toHaveText("2 messages");
});

test("a channel joins every rule, and what it has missed is retried or dismissed together", async ({
  page,
  harebell,
  vhost,
  hook,
}) => {
  const rule = (name: string): string =>
    `[alerts.${name}]\nsource = "node"\nmetric = "online"\nenabled = false\n`;
  await vhost.api("PUT", "vhosts/~");
  hook.status = 503;
  await harebell.open(
    `${ESTATE}${vhost.local()}[channels.Ops]\nwebhook = "${hook.url}"\n${rule("One")}${rule("Two")}`,
  );
  await showAlerts(page, "Channels");
  await fromMenu(page, "More for Ops", "Add to every rule");
  await expect(items(page, "Channels").last()).toContainText("2 rules");

  const deliveries = items(page, "Deliveries");
  async function switchBoth(): Promise<void> {
    await showAlerts(page, "Rules");
    for (const name of ["One", "Two"]) {
      const on = field(main(page), `${name} is on`);
      const checked = await on.isChecked();
      await on.click();
      await expect(on).toBeChecked({ checked: !checked });
    }
    await showAlerts(page, "Channels");
    await expect(deliveries.filter({ hasText: "Retrying" })).toHaveCount(2);
  }
  await switchBoth();
  await retry(page, hook, button(page, "Retry all"));
  await expect(deliveries).toHaveText([/^Sent/, /^Sent/]);

  hook.status = 503;
  await switchBoth();
  await button(page, "Dismiss all").click();
  await expect(deliveries).toHaveText([/^Dismissed/, /^Dismissed/, /^Sent/, /^Sent/]);
});

test("changes to a rule in quick succession are all kept", async ({ page, harebell, vhost, hook }) => {
  const channel = (name: string): string => `[channels.${name}]\nwebhook = "${hook.url}"\n`;
  const rule = '[alerts.Down]\nsource = "node"\nmetric = "offline"\n';
  await vhost.api("PUT", "vhosts/~");
  await harebell.open(ESTATE + vhost.local() + channel("Ops") + channel("Chat") + rule);
  await showAlerts(page, "Channels");
  const answer = await hold(page, "design.edit");
  for (const name of ["Ops", "Chat"]) {
    await fromMenu(page, `More for ${name}`, "Add to every rule");
    await expect(page.getByRole("menu")).toBeHidden();
  }
  await showAlerts(page, "Rules");
  await field(main(page), "Down is on").click();
  answer();
  await expect.poll(harebell.exported).toContain("enabled = false");
  expect(await harebell.exported()).toContain('notify = ["Ops", "Chat"]');
});
