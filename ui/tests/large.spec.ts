import { canvas, card, chosen, command, downloaded, drag, large, row, spot } from "./canvas";
import { expect, test } from "./harness";

test("a large solution draws only what is in view, and everything stays within reach", async ({
  page,
  harebell,
}) => {
  await harebell.open(large());
  await expect(page.locator(".painting")).toBeVisible();
  await expect(page.locator(".card")).toHaveCount(0);
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);

  await page.keyboard.down("Shift");
  await drag(page, await spot(page, 0.01, 0.01), await spot(page, 0.5, 0.5));
  await page.keyboard.up("Shift");
  await expect(page.getByRole("heading", { name: /\d+ elements selected/ })).toBeVisible();

  await command(page, "Topic499");
  await expect(card(page, "Topic499")).toBeInViewport();
  await expect(row(page, "Topic499")).toBeInViewport();
  expect(await page.locator(".card").count()).toBeLessThan(100);

  await page.getByRole("img", { name: "Minimap" }).click();
  await expect(card(page, "Topic499")).toBeHidden();
  await canvas(page).press("f");
  await expect(page.locator(".card")).toHaveCount(13);
  await expect(chosen(page)).toHaveText(["Topic499"]);
  await page.keyboard.press("Escape");

  expect(String(await downloaded(page, "Export as SVG"))).toContain(">Party1999<");
  const drawing = page.locator(".toast", { hasText: "Drawing Large.png" });
  const [png] = await Promise.all([downloaded(page, "Export as PNG"), drawing.waitFor()]);
  await expect(drawing).toBeHidden();
  expect(png.readUInt32BE(16) * png.readUInt32BE(20)).toBeLessThanOrEqual(32_000_000);
  await expect(page.locator(".toast", { hasText: "reduced to" })).toBeVisible();
});
