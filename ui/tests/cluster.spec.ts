import type { Locator } from "@playwright/test";
import { test } from "./cluster";
import { choose, main, POST, READER, showView, topBar, Vhost } from "./deploying";
import { button, dialog } from "./forms";
import { expect } from "./harness";

const DESIGN = POST.replace("[topics.Parcels]", '[topics.Parcels]\ntransport.queue_type = "quorum"');

test("a node that joins is taken into use, and the first is retired", async ({ page, harebell, cluster }) => {
  test.slow();
  const vhost = new Vhost(cluster.first);
  await vhost.api("PUT", "vhosts/~", {});
  await harebell.open(`${DESIGN}${vhost.remote("Live")}protected = true\n`);
  await harebell.cli("deploy", "--yes", "--confirm", "Live");
  await vhost.sendLetters("one", "two");
  await showView(page, "Monitor");
  await choose(page, "Part of Monitor", "Cluster");
  await expect(main(page)).toContainText("This broker is a single node");
  await choose(page, "Part of Monitor", "Queues");

  const region = (name: string): Locator => page.getByRole("region", { name });
  const node = (name: string): Locator =>
    page.getByRole("table", { name: "Nodes" }).getByRole("row", { name });
  // It has no API for the members of a quorum queue, so those are for the reader too.
  const isOld = await vhost.isOlderThan("3.12");
  async function doByHand(): Promise<void> {
    const commands = region("For you to do").getByRole("code");
    await expect(commands).toHaveCount(isOld ? 2 : 1);
    for (const command of await commands.allInnerTexts()) await cluster.shell(command);
    await button(page, "Save to the design").click();
    await expect(region("For you to do")).toBeHidden({ timeout: 60_000 });
  }
  async function apply(action: string, promise: string): Promise<void> {
    await button(main(page), action).click();
    await expect(dialog(page)).toContainText(promise);
    await expect(button(dialog(page), /^Apply/)).toBeDisabled();
    await dialog(page).getByRole("textbox").fill("Live");
    await button(dialog(page), /^Apply/).click();
    await expect(main(page)).toContainText(/Applied (\d+) of \1 steps/, { timeout: 90_000 });
  }

  const second = await cluster.grow();
  await button(topBar(page), "Uneven cluster").click({ timeout: 90_000 });
  await expect(main(page)).toContainText("n1@localhost carries nothing of this solution yet");
  await expect(node("n1@localhost")).toContainText("Not a server of the group");
  await doByHand();
  if (!isOld) await apply("Even out the cluster", "Adds 1 replica");
  await expect(node("n1@localhost").getByRole("meter", { name: "Replicas" })).toHaveAttribute("value", "1");
  await expect(button(topBar(page), "Uneven cluster")).toBeHidden();

  await button(node("n0@localhost"), "Retire this node…").click();
  await expect(main(page)).toContainText("n0@localhost is not safe to stop");
  const reader = region("Queues on the node").getByRole("row", { name: `${READER} ${vhost.name}` });
  await expect(reader).toContainText("Its only copy2");
  // It can refuse the manifest for minutes after a second node has joined. The system tests retire a node of it.
  if (isOld) return;
  await apply("Move everything off", "carries 2 messages over");
  await doByHand();
  const verdict = page.getByRole("status").filter({ hasText: "n0@localhost is safe to stop" });
  await expect(verdict).toBeVisible();
  for (const command of await verdict.getByRole("code").allInnerTexts()) await cluster.shell(command);
  await expect(main(page)).toContainText("n0@localhost has left the cluster", { timeout: 60_000 });

  Object.assign(vhost.ports, second);
  expect(await vhost.take(READER)).toEqual(["one", "two"]);
  // The manifest is a stream, and has outlived the node.
  await harebell.cli("party", "add", "Office");
  await harebell.cli("deploy", "--yes", "--confirm", "Live");
  await harebell.cli("plan", "--check");
});
