import { command } from "./canvas";
import {
  ask,
  COURIER,
  choose,
  confirmation,
  deploy,
  main,
  POST,
  READER,
  showView,
  step,
  test,
  topBar,
  WITHOUT_READER,
  withTransport,
} from "./deploying";
import { button, dialog } from "./forms";
import { expect } from "./harness";
import { showMonitor } from "./monitoring";

test("a first deployment to a protected group is counted, confirmed by name and reported", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.open(`${POST}${vhost.local("Live")}protected = true\n`);
  await button(topBar(page), /changes not deployed/).click();
  const version = (await vhost.api("GET", "overview")).rabbitmq_version;
  await expect(main(page)).toContainText(`RabbitMQ ${version} · 1 node`);
  await expect(main(page)).toContainText("Nothing yet");
  await expect(step(page, "create queue", READER)).toContainText("Holds what Reader receives from Letters");

  await command(page, "Deploy to Live");
  await expect(dialog(page).getByRole("list", { name: "What will be touched" })).toHaveText(
    "create7 queues, 4 exchanges, 2 policies, 6 bindings, 1 manifest",
  );
  await page.getByLabel("Live is protected").fill("live");
  await expect(confirmation(page)).toBeDisabled();
  expect(await vhost.queue(READER)).toBeNull();
  await page.getByLabel("Live is protected").fill("Live");
  await page.keyboard.press("Enter");

  await expect(main(page)).toContainText("Deployed revision 1 to Live");
  await expect(step(page, "create queue", READER)).toContainText("Applied");
  expect((await vhost.queue(READER)).type).toBe("classic");
  await button(page, "Done").click();
  await expect(main(page)).toContainText("Live is up to date");
  await expect(topBar(page)).not.toContainText("not deployed");
});

test("a rename moves the messages, and stands above the routine steps", async ({ page, harebell, vhost }) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.sendLetters("one", "two", "three");
  await harebell.open(
    `${POST.replace("[parties.Reader]", '[parties.Editor]\nwas = "Reader"')}[topics.Adverts]\n${vhost.local()}`,
  );
  await showView(page, "Deploy");

  const editor = "Harebell.Post.Letters.Editor";
  const move = step(page, "move queue", editor);
  await expect(move).toContainText("Reader is now Editor");
  await expect(move).toContainText("3 messages");
  await expect(move).toContainText("Disruptive");
  await expect(move.locator("del")).toHaveText(READER);
  await expect(main(page).getByRole("heading", { level: 2 })).toHaveText([
    "Letters",
    "Adverts",
    "The whole solution",
  ]);
  const manifest = step(page, "update manifest", "Harebell.Post._Manifest");
  await expect(manifest).toContainText("Adverts");
  await expect(manifest).not.toContainText("not set");

  await expect(step(page, "create queue", editor)).toBeHidden();
  await button(page, /routine steps/)
    .first()
    .click();
  await expect(step(page, "create queue", editor)).toBeVisible();
  await choose(page, "Which steps", "Risky");
  await expect(manifest).toBeHidden();

  await expect(await ask(page)).toContainText("Carries 3 messages over");
  await confirmation(page).click();
  await expect(move).toContainText("Applied");
  expect(await vhost.take(editor)).toEqual(["one", "two", "three"]);
  expect(await vhost.queue(READER)).toBeNull();
});

test("a bound below the depth is destructive, and a rival policy is reported", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.sendLetters("one", "two", "three");
  await vhost.api("PUT", "policies/~/house-rules", {
    pattern: "DeadLetters$",
    definition: { "message-ttl": 60_000 },
  });
  await expect.poll(async () => (await vhost.queue(READER)).messages).toBe(3);
  await harebell.open(withTransport("max_length = 2") + vhost.local());
  await showView(page, "Deploy");

  const policy = step(page, "update policy", "Harebell.Post.Letters_ClassicPolicy");
  await expect(policy).toContainText("Destructive");
  await expect(policy.getByRole("listitem").filter({ hasText: "max-length" })).toHaveText(
    "max-lengthnot set2",
  );
  await expect(main(page).getByRole("status").filter({ hasText: "house-rules" })).toBeVisible();
  await expect((await ask(page)).getByRole("list", { name: "Steps that carry a risk" })).toContainText(
    "3 messagesDestructive",
  );
});

test("a kept queue's messages go to Failed only by a plan of their own, and can be sent elsewhere", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.sendLetters("first letter", "second letter");
  await harebell.open(WITHOUT_READER + vhost.local());
  await showView(page, "Deploy");

  const removal = step(page, "remove queue", READER);
  await expect(removal).toContainText("It is not empty, so it is kept");
  await expect(await ask(page)).toContainText("Leaves out 2 blocked steps");
  await confirmation(page).click();
  await expect(main(page)).toContainText("Deployed revision 2 to Local, but for 2 blocked steps");
  await expect(main(page)).toContainText("1 queue is kept, because it holds 2 messages");

  await button(page, "Move to Failed and remove…").click();
  await expect(removal).toContainText("Destructive");
  await button(page, "Keep the queues").click();
  await expect(removal).toContainText("Blocked");
  await button(page, "Move to Failed and remove…").click();
  await expect(await ask(page)).toContainText("Moves 2 messages off the broker");
  expect(await vhost.queue(READER)).not.toBeNull();
  await confirmation(page).click();
  await expect(removal).toContainText("Applied");
  expect(await vhost.queue(READER)).toBeNull();

  await button(page, "Open Failed").click();
  await expect(page.getByRole("row").filter({ hasText: "Queue was removed" })).toHaveCount(2);
  await page.getByText("second letter").click();
  await expect(page.getByRole("complementary", { name: "Message" })).toContainText(`Waited in${READER}`);
  await button(page, "Resubmit").click();
  await expect(dialog(page)).toContainText("The broker has no such queue");
  await choose(page, "Destination", "Chosen queues");
  await page.getByLabel("Send to queue").fill(COURIER.slice(0, -1));
  await page.getByRole("option", { name: COURIER, exact: true }).click();
  await button(dialog(page), "Resubmit").click();
  await expect(page.locator(".toasts")).toContainText("Resubmitted 1 message");
  expect(await vhost.take(COURIER)).toEqual(["second letter"]);
});

test("a plan that went stale while it was confirmed is refused and made again", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await harebell.open(withTransport('time_to_live = "2h"') + vhost.local());
  await showView(page, "Deploy");
  await ask(page);
  await vhost.api("DELETE", `queues/~/${COURIER}`);
  await confirmation(page).click();

  await expect(main(page)).toContainText("Nothing was deployed, because the plan was out of date");
  const policy = "Harebell.Post.Letters_ClassicPolicy";
  const timeToLive = async () => (await vhost.api("GET", `policies/~/${policy}`)).definition["message-ttl"];
  expect(await timeToLive()).toBe(86_400_000);
  await expect(step(page, "create queue", COURIER)).toContainText("New in this plan");
  await expect(step(page, "update policy", policy)).not.toContainText("New in this plan");
  await deploy(page);
  await expect(main(page)).toContainText("Deployed revision 2");
  expect(await timeToLive()).toBe(7_200_000);
});

test("a failure names its step, and the next deployment does the rest", async ({ page, harebell, vhost }) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("failed", "collecting", "off");
  await harebell.cli("deploy", "--yes");
  // Room for the deployment's lock, and for none of the new party's queues. A collector's lock would take it.
  await expect.poll(async () => JSON.stringify(await vhost.api("GET", "queues/~"))).not.toContain("Lock");
  await vhost.api("PUT", "vhost-limits/~/max-queues", { value: 8 });
  await harebell.open(`${POST}[parties.Censor]\nreceive = ["Letters.Sent"]\n${vhost.local()}`);
  await showView(page, "Deploy");
  await deploy(page);

  await expect(main(page).getByRole("alert")).toContainText("The deployment failed after");
  await choose(page, "Which steps", "Failed");
  await expect(page.locator(".step").first()).toContainText("queue limit");
  await showView(page, "Monitor");
  await button(topBar(page), "Deployment failed").click();
  await vhost.api("DELETE", "vhost-limits/~/max-queues");
  await button(page, "Plan the rest").click();
  await deploy(page);
  await expect(main(page)).toContainText("Deployed revision 2 to Local");
  expect(await vhost.queue("Harebell.Post.Letters.Censor")).not.toBeNull();
});

test("a cancelled replacement leaves its messages in holding queues until the next deployment", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.sendLetters("one", "two");
  await harebell.open(withTransport('queue_type = "quorum"') + vhost.local());
  await showView(page, "Deploy");
  const replacement = step(page, "replace queue", READER);
  await expect(replacement.getByRole("listitem").filter({ hasText: "x-queue-type" })).toHaveText(
    "x-queue-typeclassicquorum",
  );
  await deploy(page);

  await expect(main(page).getByRole("progressbar")).toBeVisible();
  await expect(topBar(page)).toContainText("Deploying");
  await expect.poll(() => vhost.queue(`${READER}_Hold`), { intervals: [100] }).not.toBeNull();
  await button(main(page), "Cancel").click();
  await expect(main(page)).toContainText("The deployment was cancelled");
  await expect(main(page)).toContainText("wait in holding queues");
  await expect(replacement).toContainText("Not done");
  await vhost.sendLetters("three");

  await showMonitor(page, "Queues");
  await expect(main(page)).toContainText("A queue is being replaced");
  const hold = page.getByRole("row", { name: `${READER}_Hold` });
  await expect(hold).toContainText("Holding");
  await hold.getByRole("checkbox").click();
  await button(page, "Purge…").click();
  await expect(dialog(page)).toContainText("Purged, they are lost");
  await button(dialog(page), "Cancel").click();

  await button(page, "Open Deploy").click();
  await expect(replacement.first()).toContainText("Its replacement was interrupted");
  await deploy(page);
  await expect(main(page)).toContainText("Deployed revision 2 to Local", { timeout: 90_000 });
  expect((await vhost.queue(READER)).type).toBe("quorum");
  expect(await vhost.take(READER)).toEqual(["one", "two", "three"]);
});

test("the one risky step among thousands comes first, and only rows in sight are drawn", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  const topics = Array.from({ length: 75 }, (_, n) => `[topics.Area${n}]\n`);
  const parties = Array.from(
    { length: 750 },
    (_, n) => `[parties.Desk${n}]\nreceive = ["Area${n % 75}.#"]\n`,
  );
  await harebell.open(
    [withTransport('queue_type = "quorum"'), ...topics, ...parties, vhost.local()].join(""),
  );
  await showView(page, "Deploy");

  await expect(page.getByRole("radiogroup", { name: "Which steps" })).toContainText(/All 3,\d{3}/);
  await expect(step(page, "replace queue", READER)).toBeInViewport();
  await button(page, "Unfold all").click();
  await expect(step(page, "create queue", "Harebell.Post.Area0.Desk0")).toBeAttached();
  expect(await page.locator(".step").count()).toBeLessThan(60);
  await page.getByLabel("Filter steps").fill("Desk749");
  await expect(step(page, "create queue", "Harebell.Post.Area74.Desk749")).toBeInViewport();
});
