import { answer, arrow, card, chosen, command, POST, type } from "./canvas";
import { expect, hold, SHOP, test } from "./harness";

test("the palette adds, connects, presets and disconnects", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").waitFor();
  await command(page, "Connect…", "Writer", "Sends", "Parcels");
  await expect(arrow(page, "Writer sends Parcels.#")).toBeAttached();

  await command(page, "New party");
  await type(page, "Name of the new party", "Archive");
  await expect(chosen(page)).toHaveText(["Archive"]);
  await page.keyboard.press("c");
  await answer(page, "Receives", "Letters");
  await expect(arrow(page, "Archive receives Letters.#")).toBeAttached();

  await command(page, "Letters.Lost");
  await command(page, "Apply a preset", "Safe");
  await expect.poll(harebell.exported).toMatch(/topics.Letters.transport][^[]*quorum/);
  await command(page, "Disconnect", "Reader receives Letters");
  await expect(arrow(page, "Reader receives Letters.#")).not.toBeAttached();
  await command(page, "Undo");
  await expect(arrow(page, "Reader receives Letters.#")).toBeAttached();
});

test("the palette reaches views, elements, solutions and the theme", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await command(page, "Go to Monitor");
  await expect(page.getByRole("heading", { name: "Monitor" })).toBeVisible();
  await command(page, "Fraud");
  await expect(chosen(page)).toHaveText(["Fraud"]);
  await command(page, "Dark theme");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  await harebell.import(POST);
  await page.reload();
  await command(page, "Switch solution", "Post");
  await expect(card(page, "Letters")).toBeVisible();
});

test("letters typed in a box are not shortcuts, and the sheet lists those that are", async ({
  page,
  harebell,
}) => {
  await harebell.open(POST);
  await page.getByLabel("Search the design").pressSequentially("path?");
  await expect(page.getByLabel("Search the design")).toHaveValue("path?");
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  const sheet = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await expect(sheet.locator("dl > div", { hasText: "Duplicate" })).toContainText("CtrlD");
  const chords = await sheet.locator("dd").allTextContents();
  expect(chords, "no two commands share a key").toEqual([...new Set(chords)]);
});

test("a palette that is opened while the design loads gets its commands", async ({ page, harebell }) => {
  const answer = await hold(page, "design.get");
  await harebell.open(POST);
  await page.getByRole("button", { name: "Commands", exact: true }).click();
  await page.getByRole("combobox", { name: /^Type a command/ }).fill("New party");
  await expect(page.getByRole("option", { name: /^New party/ })).toBeHidden();
  answer();
  await expect(page.getByRole("option", { selected: true })).toContainText("New party");
});
