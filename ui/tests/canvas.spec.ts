import {
  arrow,
  canvas,
  card,
  centre,
  chosen,
  command,
  downloaded,
  drag,
  POST,
  position,
  spot,
  type,
} from "./canvas";
import { expect, SHOP, test } from "./harness";

test("an empty canvas becomes a design by pointer", async ({ page, harebell }) => {
  await harebell.open('format = 1\nname = "Empty"\n');
  const middle = await spot(page, 0.5, 0.3);
  await page.mouse.dblclick(middle.x, middle.y);
  await type(page, "Name of the new topic", "Or*ders");
  await expect(page.locator(".name-box")).toContainText("is not valid");
  await page.getByLabel("Name of the new topic").fill("");
  await type(page, "Name of the new topic", "Orders");
  expect((await centre(card(page, "Orders"))).y).toBeCloseTo(middle.y, -1);

  const left = await spot(page, 0.14, 0.3);
  await page.mouse.click(left.x, left.y, { button: "right" });
  await page.getByRole("menuitem", { name: "New party" }).click();
  await type(page, "Name of the new party", "Shop");
  const home = await position(card(page, "Shop"));
  await drag(page, await centre(card(page, "Shop")), await centre(card(page, "Orders")), () =>
    expect(page.locator(".wire-hint")).toHaveText("Shop sends Orders"),
  );
  await expect(arrow(page, "Shop sends Orders.#")).toBeAttached();
  expect(await position(card(page, "Shop"))).toEqual(home);

  await drag(page, await centre(card(page, "Orders").locator(".port")), await spot(page, 0.7, 0.6));
  await type(page, "Name of the new party", "Billing");
  await expect(arrow(page, "Billing receives Orders.#")).toBeAttached();
  expect(await harebell.exported()).toMatch(
    /parties.Shop]\nsend = \["Orders.#"].*parties.Billing]\nreceive = \["Orders.#"]/s,
  );

  await page.keyboard.press("Control+z");
  await expect(card(page, "Billing")).toBeHidden();
  await expect(card(page, "Shop")).toBeVisible();
});

test("a connection forgives a near miss, and nothing else", async ({ page, harebell }) => {
  await harebell.open(POST);
  const port = await centre(card(page, "Parcels").locator(".port"));
  const reader = await card(page, "Reader").boundingBox();
  const before = await harebell.exported();
  await drag(page, port, await centre(card(page, "Letters")));
  await drag(page, port, await centre(card(page, "Reader")), () => page.keyboard.press("Escape"));
  await expect(page.locator(".wire-hint, .name-box")).toHaveCount(0);
  expect(await harebell.exported()).toBe(before);

  await drag(page, port, { x: reader.x - 12, y: reader.y + 10 });
  await expect(arrow(page, "Reader receives Parcels.#")).toBeAttached();
});

test("an arrow is deleted without its party, and comes back", async ({ page, harebell }) => {
  await harebell.open(POST);
  const { x, y } = await centre(arrow(page, "Reader receives Letters.#"));
  await page.mouse.click(x, y);
  await page.keyboard.press("Delete");
  await expect(arrow(page, "Reader receives Letters.#")).not.toBeAttached();
  await expect(card(page, "Reader")).toContainText("Not connected");
  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await expect(arrow(page, "Reader receives Letters.#")).toBeAttached();
});

test("several cards are selected, duplicated and deleted as one step", async ({ page, harebell }) => {
  await harebell.open(POST);
  const before = await harebell.exported();
  await card(page, "Letters").click();
  await card(page, "Reader").click({ modifiers: ["Shift"] });
  await expect(page.getByRole("heading", { name: "2 elements selected" })).toBeVisible();
  await page.keyboard.press("Control+d");
  await expect(chosen(page)).toHaveText(["Letters copy", "Reader copy"]);
  await expect(arrow(page, "Reader copy receives Letters copy.#")).toBeAttached();
  await page.keyboard.press("Delete");
  await expect.poll(harebell.exported).toBe(before);

  await page.keyboard.down("Shift");
  await drag(page, await spot(page, 0.95, 0.1), await centre(card(page, "Courier")));
  await page.keyboard.up("Shift");
  await expect(chosen(page)).toHaveText(["Reader", "Courier"]);

  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await expect(page.getByText("Who sends what to whom?")).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect.poll(harebell.exported).toBe(before);
});

test("Delete in the inspector leaves the element alone", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").click();
  await page.getByRole("button", { name: "Remove topic Letters" }).press("Delete");
  await card(page, "Parcels").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(card(page, "Parcels")).toBeHidden();
  await expect(card(page, "Letters")).toBeVisible();
});

test("renaming in place updates references, and refuses a name that is taken", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").dblclick();
  await type(page, "New name of Letters", "Parcels");
  await expect(page.locator(".name-box")).toContainText("already");
  await page.keyboard.press("Escape");
  await page.keyboard.press("F2");
  await type(page, "New name of Letters", "Mail");
  await expect(arrow(page, "Reader receives Mail.#")).toBeAttached();
  await expect(chosen(page)).toHaveText(["Mail"]);
  expect(await harebell.exported()).toContain('was = "Letters"');
});

test("a position outlasts a reload and renames, and moving and arranging are undone", async ({
  page,
  harebell,
}) => {
  await harebell.open(POST);
  const [automatic, reader] = [await position(card(page, "Parcels")), await position(card(page, "Reader"))];
  const start = await centre(card(page, "Parcels"));
  await drag(page, start, { x: start.x, y: start.y + 120 });
  await expect(page.getByRole("button", { name: "Undo: Move Parcels" })).toBeVisible();
  const moved = await position(card(page, "Parcels"));
  expect(moved.y).toBeGreaterThan(automatic.y + 100);
  expect(await position(card(page, "Reader"))).toEqual(reader);

  await page.keyboard.press("Control+z");
  await expect.poll(() => position(card(page, "Parcels"))).toEqual(automatic);
  await page.keyboard.press("Control+Shift+z");
  await expect.poll(() => position(card(page, "Parcels"))).toEqual(moved);

  await harebell.cli("topic", "rename", "Parcels", "Boxes");
  expect(await position(card(page, "Boxes"))).toEqual(moved);
  await page.reload();
  await card(page, "Boxes").dblclick();
  await type(page, "New name of Boxes", "Crates");
  expect(await position(card(page, "Crates"))).toEqual(moved);

  await command(page, "Arrange automatically");
  await expect.poll(() => position(card(page, "Crates"))).toEqual(automatic);
  await page.keyboard.press("Control+z");
  await expect.poll(() => position(card(page, "Crates"))).toEqual(moved);
});

test("the keyboard walks, moves and adds cards", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Writer").click();
  for (const [key, name] of [
    ["ArrowRight", "Letters"],
    ["ArrowRight", "Reader"],
    ["ArrowDown", "Courier"],
  ]) {
    await page.keyboard.press(key);
    await expect(chosen(page)).toHaveText([name]);
  }
  const { x, y } = await position(card(page, "Courier"));
  await page.keyboard.press("Shift+ArrowDown");
  await expect.poll(() => position(card(page, "Courier"))).toEqual({ x, y: y + 20 });

  await page.keyboard.press("Shift+F10");
  await expect(page.getByRole("menuitem", { name: "Duplicate" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(canvas(page)).toBeFocused();
  await page.keyboard.press("t");
  await type(page, "Name of the new topic", "Stamps");
  await expect(chosen(page)).toHaveText(["Stamps"]);
  await expect(card(page, "Stamps")).toBeInViewport();
});

test("search dims the rest, and focus hides it", async ({ page, harebell }) => {
  await harebell.open(POST);
  await canvas(page).press("Control+f");
  await page.keyboard.type("lost");
  await expect(page.locator(".card:not([data-dim]) .card-title")).toHaveText(["Letters"]);
  await expect(page.getByRole("treeitem")).toHaveText([/Topics/, "Letters", "Lost"]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("f");
  await expect(page.locator(".card-title")).toHaveText(["Writer", "Letters", "Reader"]);
  await page.keyboard.press("Escape");
  await expect(page.locator(".card")).toHaveCount(5);

  await page.keyboard.press("f");
  await command(page, "Courier");
  await expect(chosen(page)).toHaveText(["Courier"]);
});

test("the picture is exported as SVG and PNG", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await card(page, "Orders").waitFor();
  const svg = String(await downloaded(page, "Export as SVG"));
  const texts = await page.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
    return [...parsed.querySelectorAll("text")].map(({ textContent }) => textContent);
  }, svg);
  expect(texts).toEqual(expect.arrayContaining(["Orders", "EU.Created", "Purchasing", "if"]));
  const png = await downloaded(page, "Export as PNG");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(2 * Number(svg.match(/ width="(\d+)"/)[1]));
});

test("the simulator's result is drawn", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  await canvas(page).press("s");
  const sample = page.getByRole("region", { name: "Sample message" });
  const marks = page.locator(".card[data-mark]");
  await sample.getByLabel("Topic").fill("Orders.Created");
  await page.keyboard.press("Tab");
  await sample.getByLabel("Sender").fill("Storefront");
  await page.keyboard.press("Tab");
  await sample.getByLabel("Sample body").fill('{"total": 20}');
  await expect(marks).toHaveText([
    /Storefront.*Sends it/,
    /Orders/,
    /Billing.*Gets it/,
    /Fraud.*Filtered out/,
    /Warehouse.*Gets it/,
  ]);
  await expect(arrow(page, "Warehouse receives Orders.#")).toHaveAttribute("data-state", "good");
  await expect(card(page, "Ledger")).toHaveAttribute("data-dim");

  await sample.getByLabel("Sample body").fill("not JSON");
  await expect(card(page, "Fraud")).toContainText("Fails");
  await page.keyboard.press("Control+j");
  await expect(page.locator(".card:is([data-mark], [data-dim])")).toHaveCount(0);
});
