import { card } from "./canvas";
import {
  ask,
  COURIER,
  confirmation,
  main,
  POST,
  READER,
  showView,
  step,
  test,
  topBar,
  withTransport,
} from "./deploying";
import { button, dialog } from "./forms";
import { expect } from "./harness";
import { showMonitor } from "./monitoring";

test("drift is told from undeployed changes, and is mended only by deploying", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.api("DELETE", `queues/~/${COURIER}`);
  await vhost.api("DELETE", "policies/~/Harebell.Post.Parcels_ClassicPolicy");
  await harebell.open();
  await expect(topBar(page)).toContainText("Drift: 3 changed on the broker");
  await expect(topBar(page)).not.toContainText("not deployed");

  await harebell.import(withTransport('time_to_live = "2h"') + vhost.local());
  await expect(topBar(page)).toContainText("2 changes not deployed");
  await expect(topBar(page)).toContainText("Drift: 3 changed on the broker");
  await expect(card(page, "Letters")).toContainText("Not deployed");
  await expect(card(page, "Parcels")).toContainText("Drift");
  await expect(card(page, "Reader")).not.toContainText("Drift");
  await expect(button(page, /^Changed on the broker: /)).toContainText("Courier");

  await button(card(page, "Courier"), /^Drift at Courier/).click();
  await expect(step(page, "create queue", COURIER)).toContainText("Drift");
  await expect(page.locator(".step")).toHaveCount(2);
  await button(topBar(page), /^Drift/).click();
  await expect(page.locator(".step")).toHaveCount(3);
  await button(topBar(page), /not deployed/).click();
  await expect(step(page, "update policy", "Harebell.Post.Letters_ClassicPolicy")).not.toContainText("Drift");

  await expect(await ask(page)).toContainText("Undoes 3 changes made on the broker");
  expect(await vhost.queue(COURIER)).toBeNull();
  await confirmation(page).click();
  await expect(main(page)).toContainText("Deployed revision 2");
  expect(await vhost.queue(COURIER)).not.toBeNull();
  await expect(topBar(page)).not.toContainText("Drift");
});

test("a missing vhost is created once the protected group's name is typed", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.open(`${POST}${vhost.remote("Live")}protected = true\n`);
  await button(topBar(page), "No such virtual host").click();
  await button(page, "Create the virtual host…").click();
  await expect(dialog(page)).toContainText(vhost.name);
  await expect(button(dialog(page), "Create")).toBeDisabled();
  expect(await vhost.api("GET", "vhosts/~")).toBeNull();
  await page.getByLabel("Live is protected").fill("Live");
  await button(dialog(page), "Create").click();
  await expect(step(page, "create queue", READER)).toBeVisible();
  expect(await vhost.api("GET", "vhosts/~")).not.toBeNull();
});

test.describe("a user who is no administrator", () => {
  test.beforeAll(() => {
    process.env.CLERK_PASSWORD = "inkwell";
  });

  test("is not offered the vhost", async ({ page, harebell, vhost }) => {
    await vhost.api("PUT", "users/clerk", { password: "inkwell", tags: "policymaker" });
    await harebell.open(
      `${POST}${vhost.remote("Live")}username = "clerk"\npassword_env = "CLERK_PASSWORD"\n`,
    );
    const offer = page.waitForResponse(/vhost\.offer/);
    await showView(page, "Deploy");
    expect(await (await offer).json()).toMatchObject({ may_create: false });
    await expect(main(page).getByRole("heading", { level: 2 })).toContainText(vhost.name);
    await expect(button(page, "Create the virtual host…")).toBeHidden();
  });
});

test("a TLS error shows its message and its hint", async ({ page, harebell, vhost }) => {
  await harebell.open(`${POST}${vhost.remote("Live")}tls = { ca = "no-such-ca.pem" }\n`);
  const refusal = await harebell.cli("plan", "--json").catch(({ stdout }) => stdout);
  const { code, message, hint } = JSON.parse(refusal).error;
  expect(code).toBe("tls");
  await button(topBar(page), "TLS failed").click();
  await expect(main(page).getByRole("heading", { level: 2 })).toHaveText(message);
  await expect(main(page)).toContainText(hint);
});

test("the manifest is named in Monitor, and is neither purged nor collected", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.sendLetters("one");
  await harebell.open();
  await showMonitor(page, "Queues");
  const manifest = page.getByRole("row").filter({ hasText: "_Manifest" });
  await expect(manifest.getByText("Manifest", { exact: true })).toBeVisible();
  await expect(page.getByLabel("Which queues")).not.toContainText("Not of this solution");
  await manifest.getByRole("checkbox").click();
  await expect(button(page, "Purge…")).toBeDisabled();

  await page.getByLabel("Select all").check();
  await button(page, "Purge…").click();
  await expect(dialog(page)).toContainText("Purge 6 queues");
  await expect(dialog(page)).toContainText("a stream cannot be purged");
  await button(dialog(page), /^Purge/).click();
  await expect(page.locator(".toasts")).toContainText("Purged 1 message");

  await showView(page, "Failed");
  await button(page, "Sources").click();
  await button(page, "Pick another queue…").click();
  await dialog(page).getByLabel("Queue").fill("Harebell.Post._Manifest");
  await expect(dialog(page)).toContainText("This is a stream");
  await expect(dialog(page).locator("[type=submit]")).toBeDisabled();
});
