import { fill, items, showAlerts } from "./alerts";
import { card, command } from "./canvas";
import { choose, deploy, main, POST, READER, showView } from "./deploying";
import { fromMenu, list, store, timeouts, toasts } from "./failures";
import { button, dialog, field, inspector } from "./forms";
import { expect, SHOP } from "./harness";
import { declare, pane } from "./resubmitting";
import {
  expectRefused,
  fromAccount,
  gate,
  manage,
  named,
  offer,
  PASSWORD,
  refusals,
  signIn,
  test,
} from "./team";

test("the owner adds the first administrator, and from then on everyone signs in", async ({
  page,
  harebell,
}) => {
  await harebell.open(POST);
  await command(page, "Users and access");
  await button(page, "Add the first administrator…").click();
  const form = named(page, "Add the first administrator");
  await field(form, "Name").fill("ada");
  await field(form, "Password").fill("short");
  await field(form, "Password again").fill("short");
  await button(form, "Add").click();
  await expect(form).toContainText("10 to 256 characters");
  await field(form, "Password").fill(PASSWORD);
  await expect(form).toContainText("The two differ");
  await field(form, "Password again").fill(PASSWORD);
  await button(form, "Add").click();
  await expect(gate(page)).toContainText("Sign in to Harebell");

  const another = await harebell.openAnother();
  await offer(another, "ada", "not her password");
  await expect(gate(another)).toContainText("The name or the password is wrong");
  await another.keyboard.press("Escape");
  await expect(gate(another)).toBeVisible();
  await expect(another.locator("body")).not.toContainText("Letters");

  await signIn(page, "ada");
  await page.reload();
  await expect(card(page, "Letters")).toBeVisible();
  await fromAccount(page, "ada", "Users and access");
  await choose(page, "Part of Users and access", "Access log");
  await expect(page.getByRole("table", { name: "Access log" })).toContainText(
    /ada\s*Signed in from 127.0.0.1.*ada\s*Gave a wrong password/,
  );
  await button(dialog(page), "Close").click();
  await fromAccount(page, "ada", "Sign out");
  await expect(gate(page)).toContainText("Sign in to Harebell");
  await expect(page.locator("body")).not.toContainText("Letters");
});

test("a user changes their password, and makes and revokes an API token", async ({
  page,
  harebell,
  team,
}) => {
  await team.add("vera", "viewer");
  await harebell.open(POST);
  await signIn(page, "vera");
  const elsewhere = await signIn(await harebell.openAnother(), "vera");

  await fromAccount(page, "vera", "API tokens");
  await button(page, "New token…").click();
  await field(named(page, /^New API token/), "What it is for").fill("<b>Pipeline</b>");
  await button(page, "Create").click();
  const token = await field(dialog(page), "New token").inputValue();
  expect(await team.status(token, "design.get")).toBe(200);
  expect(await team.status(token, "user.list")).toBe(403);
  await button(page.getByRole("listitem").filter({ hasText: "<b>Pipeline</b>" }), "Revoke…").click();
  await button(page, "Revoke").click();
  await expect(dialog(page).first()).not.toContainText("Pipeline");
  expect(await team.status(token, "design.get")).toBe(401);
  await button(dialog(page), "Close").click();

  await fromAccount(page, "vera", "Change your password");
  await field(dialog(page), "Current password").fill("not her password");
  await field(dialog(page), "New password").fill("a longer and newer one");
  await field(dialog(page), "New password again").fill("a longer and newer one");
  await button(dialog(page), "Change").click();
  await expect(dialog(page)).toContainText("current password is wrong");
  await field(dialog(page), "Current password").fill(PASSWORD);
  await button(dialog(page), "Change").click();
  await expect(toasts(page)).toContainText("Changed your password");

  await offer(elsewhere, "vera", PASSWORD);
  await expect(gate(elsewhere)).toContainText("The name or the password is wrong");
  await signIn(elsewhere, "vera", "a longer and newer one");
  await expect(gate(page)).toBeHidden();
});

test("two users work at once, each within their roles, which change under them", async ({
  page,
  harebell,
  team,
  vhost,
  second,
}) => {
  await harebell.open(POST + vhost.local("Test") + second.local("Live"));
  await signIn(page, "ada");
  await fromAccount(page, "ada", "Users and access");
  await button(page, "Add a user…").click();
  const form = named(page, "Add a user");
  await field(form, "Name").fill("omar");
  await field(form, "Password").fill(PASSWORD);
  await field(form, "Password again").fill(PASSWORD);
  await button(form, "Add").click();
  const roles = page.getByRole("region", { name: "User omar" });

  const omar = await harebell.openAnother();
  await omar.goto(team.url);
  await signIn(omar, "omar");
  await expect(omar.getByText("You have no role yet")).toBeVisible();
  await field(roles, "Operator: Post / Test").click();
  await expect(field(roles, "Viewer: Post / Test")).toBeChecked();
  await expect(card(omar, "Letters")).toBeVisible();
  await button(omar, /^Deployment group: Test/).click();
  await expect(omar.getByRole("menuitemradio")).toHaveText([/Test/]);
  await omar.keyboard.press("Escape");

  await showView(omar, "Deploy");
  await expectRefused(button(main(omar), "Deploy to Test"), "role deployer in Test");
  await field(roles, "Deployer: Post / Test").click();
  await deploy(omar);
  await expect.poll(() => vhost.queue(READER)).not.toBeNull();
  await button(dialog(page), "Close").click();
  await showView(page, "Deploy");
  await choose(page, "Part of Deploy", "History");
  await expect(main(page)).toContainText("omar");

  await showView(omar, "Design");
  await card(omar, "Letters").click();
  await expectRefused(field(inspector(omar), "Description"), "role designer for the whole solution");
  await showView(page, "Design");
  await card(page, "Letters").click();
  await field(inspector(page), "Description").fill("By first class");
  await field(inspector(page), "Description").blur();
  await expect(field(inspector(omar), "Description")).toHaveValue("By first class");

  await manage(page, "omar");
  await field(roles, "Deployer: Post / Test").click();
  await expect(field(roles, "Deployer: Post / Test")).not.toBeChecked();
  await field(roles, "Operator: Post / Test").click();
  await expect(omar.getByText("You have no role yet")).toBeVisible();
  await expect(omar.locator("body")).not.toContainText("Letters");
});

test("a revoked sign-in keeps unsaved work, and a disabled user stays out", async ({
  page,
  harebell,
  team,
}) => {
  await team.add("dana", "designer");
  await harebell.open(POST);
  await signIn(page, "ada");
  const dana = await signIn(await harebell.openAnother(), "dana");
  await command(dana, "Rename this solution");
  await field(dialog(dana), "Name").fill("Royal Post");

  const user = await manage(page, "dana");
  await button(user, "Revoke…").click();
  await button(page, "Revoke").click();
  await expect(gate(dana)).toContainText("Your sign-in has ended");
  await expect(field(gate(dana), "Password")).toBeFocused();
  await dana.keyboard.type(PASSWORD);
  await button(gate(dana), "Sign in").click();
  await expect(gate(dana)).toBeHidden();
  await button(dialog(dana), "Rename").click();
  await expect.poll(harebell.exported).toContain('name = "Royal Post"');

  await button(user, "Disable").click();
  await offer(dana, "dana", PASSWORD);
  await expect(gate(dana)).toContainText("The name or the password is wrong");
  await button(user, "Enable").click();
  await expect(button(user, "Disable")).toBeVisible();
  await signIn(dana, "dana");
  await button(user, "Remove dana…").click();
  await button(page, "Remove").click();
  await expect(gate(dana)).toContainText("Your sign-in has ended");
});

test.describe("with short sign-ins", () => {
  test.use({ serveFlags: "--sign-in-lifetime 12s" });

  test("an expired sign-in is renewed in place, and another user starts afresh", async ({
    page,
    harebell,
    team,
  }) => {
    await team.add("vera", "viewer");
    await harebell.open(POST);
    await signIn(page, "ada");
    await command(page, "Rename this solution");
    await field(dialog(page), "Name").fill("Unsaved");
    await expect(gate(page)).toContainText("Your sign-in has ended");
    await signIn(page, "ada");
    await expect(field(dialog(page), "Name")).toHaveValue("Unsaved");

    await field(gate(page), "Name").fill("vera");
    await expect(gate(page)).toContainText("This discards what ada has not saved");
    await signIn(page, "vera");
    await expect(dialog(page)).toBeHidden();
  });
});

test("a viewer sees every view with no error, and is told what each action needs", async ({
  page,
  harebell,
  team,
  vhost,
}) => {
  await harebell.import(`${SHOP}vhost = "${vhost.name}"\n`);
  await harebell.cli("deploy", "--yes");
  await store(harebell, timeouts(1, 3));
  await team.add("vera", "viewer DemoShop Local");
  const refused = refusals(page);
  await harebell.open();
  await signIn(page, "vera");

  await card(page, "Orders").click();
  await expect(main(page)).toContainText("Read-only");
  await page.keyboard.press("Delete");
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("option", { name: "Export this solution" })).toBeVisible();
  await expect(page.getByRole("option", { name: /New topic|Delete|Back up|Users and access/ })).toHaveCount(
    0,
  );
  await page.keyboard.press("Escape");

  const seen: string[] = [];
  for (const view of ["Design", "Deploy", "Monitor", "Failed", "Alerts", "Test"]) {
    await showView(page, view);
    await expect(page.getByRole("heading", { level: 1, name: view })).toBeVisible();
    const tabs = page.getByRole("radiogroup", { name: `Part of ${view}` }).locator("label");
    for (const tab of [undefined, ...(await tabs.all())]) {
      await tab?.click();
      seen.push(`${view} ${(await tab?.innerText()) ?? ""}`.trim());
      await expect(main(page).locator(".state.loading")).toHaveCount(0);
      await expect(page.getByRole("alert").filter({ hasText: /./ })).toHaveCount(0);
      await expect(button(main(page), "Try again")).toHaveCount(0);
    }
  }
  expect(seen).toEqual(expect.arrayContaining(["Deploy History", "Monitor Log", "Alerts Channels"]));
  await expect(main(page)).toContainText("This needs the role operator in Local");

  await showView(page, "Failed");
  await list(page).getByText("ORD-2 timed out").click();
  await expect(pane(page)).toContainText("This needs the role reader in Local");
  await expect(page.locator("body")).not.toContainText('"total"');
  await expectRefused(button(pane(page), "Discard"), "role operator in Local");
  await fromMenu(page, "Account: vera", "Your roles");
  await expect(dialog(page).getByRole("img")).toHaveAccessibleName("Viewer: Demo Shop / Local");
  await expect(page.locator(".toast")).toHaveCount(0);
  expect(refused).toEqual([]);
});

test("an operator resubmits what they may not read, under their own name", async ({
  page,
  harebell,
  team,
  vhost,
}) => {
  await declare(vhost, "billing");
  await harebell.import(POST + vhost.local());
  await store(harebell, timeouts(1, 3));
  await team.add("omar", "operator Post Local");
  const refused = refusals(page);
  await harebell.open();
  await signIn(page, "omar");

  await showView(page, "Failed");
  await list(page).getByText("ORD-2 timed out").click();
  await expectRefused(button(pane(page), "Edit"), "role reader in Local");
  await button(pane(page), "Resubmit").click();
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  expect(await vhost.take("billing")).toEqual(['{"order":"ORD-2","total":2}']);
  await button(page, "Resubmit all…").click();
  await button(dialog(page), "Resubmit").click();
  await expect(page.getByText("Resubmitted 2 messages")).toBeVisible();
  expect(await vhost.take("billing")).toHaveLength(2);

  await fromMenu(page, "History and settings", "Audit trail");
  await expect(dialog(page)).toContainText("omar");
  expect(refused).toEqual([]);
});

test("a subscription and a private rule tell their user, and nobody else", async ({
  page,
  harebell,
  team,
  vhost,
}) => {
  await vhost.api("PUT", "vhosts/~");
  const rule = '[alerts.Backlog]\nsource = "queue"\nmetric = "ready"\nabove = 2\n';
  await team.add("vera", "viewer");
  await harebell.open(`format = 1\nname = "Estate"\n${vhost.local()}${rule}`);
  await signIn(page, "vera");
  const ada = await signIn(await harebell.openAnother(), "ada");
  await showAlerts(ada, "Firing");

  await showAlerts(page, "Mine");
  await field(items(page, "Subscriptions"), "Desktop").click();
  await expect(field(items(page, "Subscriptions"), "Desktop")).toBeChecked();
  await button(page, "New private rule").click();
  await field(dialog(page), "Threshold").fill("0");
  await field(dialog(page), "Name").fill("Anything");
  await button(dialog(page), "Add rule").click();
  await expect(items(page, "Private rules")).toHaveText([/Anything.*Ready above 0.*Desktop/]);

  await fill(vhost, "orders", 1);
  await expect(toasts(page)).toContainText("[Warning] Anything on orders in Estate / Local");
  await fill(vhost, "orders", 2);
  await expect(toasts(page)).toContainText("[Warning] Backlog on orders in Estate / Local");
  await expect(items(ada, "Firing alerts")).toHaveText([/Backlog/]);
  await expect(ada.locator(".toast")).toHaveCount(0);

  await showAlerts(page, "Firing");
  await expect(items(page, "Firing alerts").filter({ hasText: "Anything" })).toContainText("Private");
  await expectRefused(button(page, "Acknowledge all"), "role operator in Local");
  await showAlerts(page, "Mine");
  await button(page, "Remove Anything").click();
  await expect(items(page, "Private rules")).toHaveCount(0);
  await button(toasts(page), "Undo").click();
  await expect(items(page, "Private rules")).toHaveText([/Anything/]);
  expect(await harebell.exported()).not.toContain("Anything");
});
