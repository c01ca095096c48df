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

/** It follows its heading, because columns come and go: Fill waits for the broker to report a bound. */
export function cell(row: Locator, heading: string): Locator {
  const column = `ancestor::table[1]//th[. = "${heading}"]`;
  return row.locator(`xpath=td[${column} and position() = count(${column}/preceding-sibling::th) + 1]`);
}

export function chart(page: Page, title: string): Locator {
  return page.locator(".chart-card").and(page.getByRole("region", { name: title, exact: true }));
}
