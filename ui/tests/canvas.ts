// Finds and works things on the canvas as a user does.

import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./harness";

export type Point = { x: number; y: number };

export const POST = `format = 1
name = "Post"
[topics.Letters]
subtopics = ["Sent", "Lost"]
[topics.Parcels]
[parties.Writer]
send = ["Letters.#"]
[parties.Reader]
receive = ["Letters.#"]
[parties.Courier]
receive = ["Parcels.#"]
`;

export const canvas = (page: Page): Locator => page.getByRole("application");
export const card = (page: Page, name: string): Locator =>
  page.locator(`.card:has([title="${name}"].card-title)`);
export const arrow = (page: Page, label: string): Locator => page.locator(`.arrow[aria-label="${label}"]`);
export const row = (page: Page, name: string): Locator => page.getByRole("treeitem", { name, exact: true });
export const chosen = (page: Page): Locator => page.locator(".card[data-chosen] .card-title");

export async function centre(target: Locator): Promise<Point> {
  await target.waitFor({ state: "attached" });
  return target.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

/** A point of the canvas, as fractions of its width and height. */
export async function spot(page: Page, across: number, down: number): Promise<Point> {
  const { x, y, width, height } = await canvas(page).evaluate((element) =>
    element.getBoundingClientRect().toJSON(),
  );
  return { x: x + width * across, y: y + height * down };
}

/** Where a card is in the picture, whatever the camera does. */
export function position(target: Locator): Promise<Point> {
  return target.evaluate((element: HTMLElement) => ({ x: element.offsetLeft, y: element.offsetTop }));
}

export async function drag(
  page: Page,
  from: Point,
  to: Point,
  beforeDrop?: () => Promise<unknown>,
): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 5 });
  await beforeDrop?.();
  await page.mouse.up();
}

export async function type(page: Page, label: string, text: string): Promise<void> {
  await expect(page.getByLabel(label, { exact: true })).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

/** Opens the palette, and answers each of its steps with the first match. */
export async function command(page: Page, ...answers: string[]): Promise<void> {
  await page.getByRole("button", { name: "Commands", exact: true }).waitFor();
  await page.keyboard.press("Control+k");
  await answer(page, ...answers);
}

export async function answer(page: Page, ...answers: string[]): Promise<void> {
  const palette = page.getByRole("dialog", { name: "Command palette" });
  for (const text of answers) {
    await expect(palette.getByRole("combobox")).toBeFocused();
    await page.keyboard.type(text);
    await expect(palette.getByRole("option", { selected: true })).toContainText(text);
    await page.keyboard.press("Enter");
  }
  await expect(palette).toBeHidden();
}

export async function downloaded(page: Page, title: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), command(page, title)]);
  return readFile(await download.path());
}

/** 500 topics and 2,000 parties, most of them connected to topics far apart. */
export function large(): string {
  const topic = (n: number): string => `Topic${n % 500}`;
  const topics = Array.from({ length: 500 }, (_, n) => `[topics.${topic(n)}]\nsubtopics = ["Made", "Gone"]`);
  const parties = Array.from(
    { length: 2000 },
    (_, n) =>
      `[parties.Party${n}]\nsend = ["${topic(n)}.#"]\nreceive = ["${topic(n + 1)}.#", "${topic(n * 7 + 250)}.Made"]`,
  );
  return ['format = 1\nname = "Large"', ...topics, ...parties, ""].join("\n");
}
