// The Monitor view as a user finds it.

import type { Locator, Page } from "@playwright/test";
import { choose, showView } from "./deploying";

export async function showMonitor(page: Page, tab: string): Promise<void> {
  await showView(page, "Monitor");
  await choose(page, "Part of Monitor", tab);
}

/** The row of the queue or exchange with exactly this name. */
export function rowOf(page: Page, name: string): Locator {
  return page.getByRole("row").filter({ has: page.getByTitle(name, { exact: true }) });
}

export async function cell(row: Locator, heading: string): Promise<Locator> {
  await row.waitFor();
  const headings = await row.page().getByRole("columnheader").allTextContents();
  if (!headings.includes(heading)) throw new Error(`There is no column ${heading}, but: ${headings}`);
  return row.locator("td").nth(headings.indexOf(heading));
}

export function chart(page: Page, title: string): Locator {
  return page.locator(".chart-card").and(page.getByRole("region", { name: title, exact: true }));
}
