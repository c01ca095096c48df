import { command } from "./canvas";
import { button, dock, field, inspector, showTab } from "./forms";
import { expect, SHOP, test } from "./harness";

test("a problem leads to its very field", async ({ page, harebell }) => {
  await harebell.open(
    `${SHOP.replace('"Orders.Cancelled"]', '"Orders.Cancelled", "Stock.Lost"]')}
[groups.Edge]
local = true
instance = "Edge"
dead_letter_queue_type = "quorum"
dead_letter_quorum_size = 2

[groups.Edge.topics.Orders]
prefetch = 0
`,
  );
  await button(dock(page), /Stock.Lost/)
    .first()
    .click();
  await expect(button(inspector(page), "Stock.Lost")).toBeFocused();

  await button(dock(page), /^Warning.*prefetch/).click();
  await expect(field(inspector(page), "Prefetch")).toBeFocused();
  await expect(field(inspector(page), "Prefetch")).toHaveValue("0");
  await expect(field(inspector(page), "Show transport for")).toHaveValue("Edge");

  await button(dock(page), /^Warning.*dead letters/).click();
  await expect(field(inspector(page), "Dead-letter replicas")).toBeFocused();
});

test("a fix is one click, and is undone", async ({ page, harebell }) => {
  const shallow = SHOP.replace('"Orders.#.Created", "Orders.Cancelled"', '"Orders.*"');
  await harebell.open(shallow);
  await button(dock(page), /^Use Orders/).click();
  await expect.poll(harebell.exported).not.toContain("Orders.*");
  await expect(dock(page)).not.toContainText("Orders.*");
  await button(page.locator(".toast"), "Undo").click();
  await expect.poll(harebell.exported).toBe(shallow);
});

test("problems that depend on the connected broker are listed and fixed", async ({ page, harebell }) => {
  const { amqp, management } = await harebell.ports();
  const servers = `servers = [{ host = "127.0.0.1", port = ${amqp}, management_port = ${management} }]`;
  await harebell.open(SHOP.replace("local = true", servers));
  await expect(dock(page)).toContainText("has room for 1");
  await command(page, "Apply a fix", "Use 1 here");
  await expect.poll(harebell.exported).toContain("[groups.Local.topics.Payments]\nquorum_size = 1");
  await expect(dock(page)).toContainText("No problems.");
});

test("the dock is resized and collapsed, and stays so", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await showTab(page, "Simulator");
  const panel = dock(page).getByRole("tabpanel");
  const grip = field(dock(page), "Height of the panel");
  const { height } = await panel.boundingBox();
  const { x, y } = await grip.boundingBox();
  await page.mouse.move(x + 300, y + 3);
  await page.mouse.down();
  await page.mouse.move(x + 300, y - 97, { steps: 4 });
  await page.mouse.up();
  await grip.press("ArrowDown");
  await expect(panel).toHaveCSS("height", `${height + 100 - 32}px`);

  await button(page, "Collapse the panel").click();
  await page.reload();
  await expect(button(page, "Expand the panel")).toBeVisible();
  await expect(panel).toHaveCount(0);
  await showTab(page, "Simulator");
  await expect(panel).toHaveCSS("height", `${height + 100 - 32}px`);
});
