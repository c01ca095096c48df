import { command } from "./canvas";
import {
  askToConnect,
  client,
  connect,
  figure,
  inMemory,
  ORDERS,
  pane,
  receive,
  rows,
  send,
} from "./clients";
import { choose, deploy, main, showView, test } from "./deploying";
import { button, dialog, field } from "./forms";
import { expect } from "./harness";

const PART = "Part of the message to send";

test("a composed message arrives whole, and clients and drafts outlast a reload", async ({
  page,
  harebell,
}) => {
  await harebell.open(inMemory());
  const storefront = await connect(page, "Storefront");
  const billing = await connect(page, "Billing");
  await expect(figure(billing, "Latency")).toHaveText("–");
  await receive(billing);

  await field(storefront, "Topic").selectOption("Orders.Created");
  await choose(page, PART, "Headers");
  await field(storefront, "Header 1").fill("channel");
  await field(storefront, "Its value 1").fill("phone");
  await choose(page, PART, "Properties");
  await field(storefront, "correlation_id").fill("basket-7");
  await choose(page, PART, "Body");
  await send(storefront, "<b>größe</b>");
  await expect(figure(billing, "Handled")).toHaveText("1");
  await expect(figure(billing, "Latency")).toHaveText(/\d m?s$/);

  await page.reload();
  await expect(field(storefront, "Body to send")).toHaveValue("<b>größe</b>");
  await expect(page.getByRole("navigation")).toContainText("1 receiving");
  await rows(billing).filter({ hasText: "Orders.Created" }).click();
  await expect(pane(page).getByRole("textbox")).toHaveText("<b>größe</b>");
  await pane(page).getByText("Properties and headers").click();
  await expect(pane(page)).toContainText(/correlation_id\s*basket-7/);
  await expect(pane(page)).toContainText(/channel.*phone/);

  await send(storefront, "later", 2);
  await expect(button(billing, "Show 2 newer")).toBeVisible();
  await expect(rows(billing)).toHaveCount(1);
  await button(billing, "Show 2 newer").click();
  await expect(rows(billing)).toHaveCount(3);

  await command(page, "Disconnect Billing");
  await expect(billing).toHaveCount(0);
  await expect(page.getByRole("navigation")).not.toContainText("receiving");
});

test("a paced send shows progress and is cancelled, and bad numbers send nothing", async ({
  page,
  harebell,
}) => {
  await harebell.open(inMemory());
  const storefront = await connect(page, "Storefront");
  await field(storefront, "Per second").fill("fast");
  await send(storefront, "{}", 5000);
  await expect(storefront).toContainText("The rate is a number above 0");
  await expect(button(storefront, "Send 5,000")).toBeDisabled();

  await field(storefront, "Per second").fill("20");
  await button(storefront, "Send 5,000").click();
  await expect(storefront.getByRole("status")).toContainText(/[1-9]\d* of 5,000/);
  await expect(figure(storefront, "Sending")).toHaveText(/^[12]\d\.\d\/s$/);
  await button(storefront, "Cancel").click();
  const sent = Number.parseInt(await figure(storefront, "Cancelled after").innerText(), 10);
  expect(sent).toBeLessThan(500);
  await expect(figure(storefront, "Sent")).toHaveText(`${sent}`);
});

test("a receiver fails on purpose, and its failure is read and resubmitted", async ({ page, harebell }) => {
  await harebell.open(inMemory('poison = "blocking"\nretry_delay = "1s"\nmax_retries = 1'));
  const storefront = await connect(page, "Storefront");
  const billing = await connect(page, "Billing");
  await field(billing, "Fail on purpose").selectOption("Always fail");
  await receive(billing);
  await send(storefront, "doomed");
  await expect(rows(billing).first()).toContainText("Attempt 2");
  await expect(figure(billing, "Retries")).toHaveText("1");
  await expect(figure(billing, "Failed")).toHaveText("1");
  await field(billing, "Fail on purpose").selectOption("Never fail");

  await button(billing, "Show 1 failed in Failed").click();
  await expect(page.getByRole("list", { name: "Filters" })).toContainText("PartyBilling");
  await rows(page).filter({ hasText: "failed this message on purpose" }).click();
  await expect(pane(page).getByRole("region", { name: "Error" })).toContainText("TestFailure");
  await expect(pane(page)).toContainText(/Attempts\s*2/);
  await choose(page, "Part of the message", "Details");
  await expect(pane(page)).toContainText("Host");
  await button(pane(page), "Resubmit").click();
  await showView(page, "Test");
  await expect(figure(billing, "Handled")).toHaveText("1");
});

test("a protected group is named first, and its receivers stay in sight from another", async ({
  page,
  harebell,
}) => {
  await harebell.open(`${inMemory()}[groups.Live]\nprotected = true\n`);
  await command(page, "Switch group", "Switch to Live");
  await askToConnect(page, "Billing");
  await expect(button(dialog(page), "Connect")).toBeDisabled();
  await dialog(page).getByRole("textbox").fill("Live");
  await button(dialog(page), "Connect").click();
  await receive(client(page, "Billing"));

  await command(page, "Switch group", "Switch to Desk");
  await expect(main(page)).toContainText("1 client is still receiving in Live");
  await button(page, "Go there").click();
  await expect(client(page, "Billing")).toBeVisible();
});

test("on a broker, a client needs a deployment, and a file arrives byte for byte", async ({
  page,
  harebell,
  vhost,
}) => {
  await harebell.open(ORDERS + vhost.local());
  await askToConnect(page, "Storefront");
  await button(page, "Go to Deploy").click();
  await deploy(page);
  await expect(main(page)).toContainText("Deployed revision 1");
  const storefront = await connect(page, "Storefront");
  const billing = await connect(page, "Billing");
  await receive(billing);

  const pick = (buffer: Buffer): Promise<void> =>
    field(storefront, "Body file").setInputFiles({
      name: "order.bin",
      mimeType: "application/octet-stream",
      buffer,
    });
  await pick(Buffer.alloc((16 << 20) + 1));
  await expect(storefront).toContainText("at most 16 MiB");
  const bytes = Buffer.from([0xef, 0xbb, 0xbf, 0, 13, 10, 0xff, 0xfe]);
  await pick(bytes);
  await expect(storefront).toContainText("8 B, sent byte for byte");
  await button(storefront, "Send").click();
  await rows(billing).click();
  await expect(pane(page).getByRole("textbox")).toHaveText(bytes.toString("base64"));
  expect(await vhost.take("Harebell.Shop.Orders.Warehouse")).toEqual([bytes.toString("base64")]);
});

test("a refused send is resubmitted to the one party that is chosen", async ({ page, harebell, vhost }) => {
  await harebell.open(`${ORDERS}max_length = 1\n${vhost.local()}`);
  await harebell.cli("deploy", "--yes");
  const [billing, warehouse] = ["Harebell.Shop.Orders.Billing", "Harebell.Shop.Orders.Warehouse"];
  const storefront = await connect(page, "Storefront");
  await send(storefront, "first");
  await expect(figure(storefront, "Last send")).toContainText("1 in");
  expect(await vhost.take(warehouse)).toEqual(["first"]);
  await send(storefront, "second");
  await expect(storefront.getByRole("alert")).toContainText("0 sent, 1 undelivered");
  await expect(storefront.getByRole("status")).toContainText("A queue of Orders is full");
  expect([await vhost.take(billing), await vhost.take(warehouse)]).toEqual([["first"], ["second"]]);

  await button(storefront, "Show 1 kept in Failed").click();
  await rows(page).filter({ hasText: "Send refused" }).click();
  await button(pane(page), "Resubmit").click();
  await expect(button(dialog(page), "Resubmit")).toBeDisabled();
  await dialog(page).getByRole("checkbox", { name: billing }).check();
  await button(dialog(page), "Resubmit").click();
  await expect(page.getByText("Resubmitted 1 message")).toBeVisible();
  expect([await vhost.take(billing), await vhost.take(warehouse)]).toEqual([["second"], []]);
});

test("a client asks for the password, and says when its queue is gone", async ({ page, harebell, vhost }) => {
  await harebell.open(ORDERS + vhost.local());
  await harebell.cli("deploy", "--yes");
  await vhost.api("PUT", `users/${vhost.name}`, { password: "secret", tags: "administrator" });
  await vhost.api("PUT", `permissions/~/${vhost.name}`, { configure: ".*", write: ".*", read: ".*" });
  await harebell.import(`${ORDERS}${vhost.remote("Staging")}username = "${vhost.name}"\n`);
  await button(dialog(page), "Cancel").click();
  await showView(page, "Test");
  await button(main(page), "Enter password").click();
  await field(dialog(page), "Password").fill("secret");
  await button(dialog(page), "Sign in").click();
  await page.getByRole("button", { name: "Connect as Billing:" }).click();
  const billing = client(page, "Billing");
  await receive(billing);

  await vhost.api("DELETE", "queues/~/Harebell.Shop.Orders.Billing");
  await expect(billing).toContainText("In trouble");
  await expect(billing.getByRole("status")).toContainText("Orders");
});
