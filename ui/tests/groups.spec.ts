import type { Locator } from "@playwright/test";
import { button, dialog, field, inspector, show } from "./forms";
import { expect, SHOP, test } from "./harness";

function outcome(within: Locator, subject: string): Locator {
  return within
    .getByRole("listitem")
    .filter({ has: within.page().getByText(subject, { exact: true }) })
    .getByRole("img");
}

test("unsaved settings are tested part by part, and the password is not stored", async ({
  page,
  harebell,
}) => {
  const ports = await harebell.ports();
  await harebell.open(SHOP);
  await button(page, "New group").click();
  const form = dialog(page);
  await field(form, "Host").fill("127.0.0.1");
  await field(form, "AMQP port").fill(ports.amqp);
  await field(form, "Management port").fill(ports.amqp);
  await button(form, "Test connection").click();
  await expect(outcome(form, "AMQP")).toHaveAccessibleName("passed");
  await expect(outcome(form, "Management")).toHaveAccessibleName("failed");

  await field(form, "Management port").fill(ports.management);
  await expect(form).toContainText("The settings have changed since this test");
  await button(form, "Test connection").click();
  for (const subject of ["AMQP", "Management", "Rights", "Version"]) {
    await expect(outcome(form, subject)).toHaveAccessibleName("passed");
  }
  expect(await harebell.exported()).toBe(SHOP);
  await field(form, "Password").fill("wrong-marmalade");
  await page.reload();
  await button(page, "New group").click();
  await expect(field(form, "AMQP port")).toHaveValue(ports.amqp);
  await expect(field(form, "Password")).toHaveValue("");
  await field(form, "Name").fill("Staging");
  await button(form, "Add").click();

  const panel = inspector(page);
  await field(panel, "Protected").click();
  await field(panel, "Password").fill("wrong-marmalade");
  await field(panel, "Password").press("Enter");
  await expect(outcome(panel, "AMQP")).toHaveAccessibleName("failed");
  const stored = await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
  expect(stored).toContain("protected = true");
  expect(stored).not.toContain("marmalade");

  await button(panel, "Revert").click();
  await field(panel, "Password").fill("guest");
  await button(panel, "Keep password").click();
  await expect(page.locator(".toasts")).toContainText("kept until Harebell closes");
  await expect(field(panel, "Password")).toHaveValue("");
});

test("every setting of a group is edited", async ({ page, harebell }) => {
  await harebell.open(`${SHOP}\n[groups.Central]\nlocal = true\ninstance = "Central"\n`);
  await show(page, "Deployment groups", "Central");
  const panel = inspector(page);
  await panel.getByText("Your servers").click();
  await button(panel, "Add a server to fail over to").click();
  await panel.getByText("Names, dead letters and policies").click();
  for (const label of ["TLS", "Protected", "Manifest"]) await field(panel, label).click();
  await field(panel, "Dead-letter queue type").selectOption("quorum");
  await field(panel, "Oldest TLS version").selectOption("1.3");
  const texts = {
    Host: "a.invalid",
    "AMQP port": "5671",
    "Management port": "15671",
    "Host 2": "b.invalid",
    "Virtual host": "shop",
    "User name": "harebell",
    "Password variable": "not a name",
    "CA file": "ca.pem",
    "Client certificate": "client.pem",
    "Client key": "client.key",
    "Passphrase variable": "CLIENT_PASSPHRASE",
    Prefix: "Acme",
    Instance: "One",
    "Dead-letter replicas": "5",
  };
  for (const [label, text] of Object.entries(texts)) await field(panel, label).fill(text);
  await field(panel, "Policy priority").clear();
  await field(panel, "Policy priority").pressSequentially("-3");
  await expect(panel).toContainText("password_env is the name of an environment variable");
  await field(panel, "Password variable").fill("CENTRAL_PASSWORD");
  await panel.getByText("Local broker").click();
  await panel.getByText("Your servers").click();
  await button(panel, "Save").click();

  await expect
    .poll(async () => (await harebell.exported()).slice(SHOP.length))
    .toBe(`
[groups.Central]
protected = true
vhost = "shop"
username = "harebell"
password_env = "CENTRAL_PASSWORD"
prefix = "Acme"
instance = "One"
dead_letter_queue_type = "quorum"
dead_letter_quorum_size = 5
policy_priority = -3
manifest = false
servers = [{ host = "a.invalid", port = 5671, management_port = 15671 }, { host = "b.invalid" }]

[groups.Central.tls]
ca = "ca.pem"
certificate = "client.pem"
key = "client.key"
passphrase_env = "CLIENT_PASSPHRASE"
min_version = "1.3"
`);
});
