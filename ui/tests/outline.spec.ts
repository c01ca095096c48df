import { card, chosen, POST, row, type } from "./canvas";
import { expect, SHOP, test } from "./harness";

test("the outline is worked by keyboard alone", async ({ page, harebell }) => {
  await harebell.open(POST);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole("tree").focus();
  await press("ArrowDown", "ArrowRight");
  await expect(chosen(page)).toHaveText(["Letters"]);
  await expect(row(page, "Lost")).toBeVisible();
  await press("ArrowRight", "ArrowLeft", "ArrowLeft");
  await expect(row(page, "Lost")).toBeHidden();

  await press("ArrowDown", "F2");
  await type(page, "New name of Parcels", "Boxes");
  await expect(row(page, "Boxes")).toHaveAttribute("aria-selected", "true");
  await expect(page.getByRole("tree")).toBeFocused();

  await press("ArrowDown", "ArrowDown", "Shift+ArrowDown");
  await expect(chosen(page)).toHaveText(["Writer", "Reader"]);
  await press("Delete");
  await expect(row(page, "Writer")).toBeHidden();
  await expect(card(page, "Reader")).toBeHidden();
});

test("a small window starts without the outline, and shows it when it is needed", async ({
  page,
  harebell,
}) => {
  await page.setViewportSize({ width: 1100, height: 700 });
  await harebell.open(SHOP);
  await expect(card(page, "Purchasing")).toBeInViewport({ ratio: 0.99 });
  await expect(page.getByRole("tree")).toBeHidden();

  await page.getByLabel("Search the design").fill("worth");
  await row(page, "WorthChecking").dblclick();
  await type(page, "New name of WorthChecking", "Risky");
  await expect.poll(harebell.exported).toContain('when = "Risky"');

  await page.getByLabel("Search the design").press("Escape");
  await expect(page.getByRole("tree")).toBeHidden();
  await page.keyboard.press("o");
  await page.reload();
  await expect(row(page, "Local")).toBeVisible();
});
