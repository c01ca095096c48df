// Failed messages that need no broker, and the Failed view as a user finds it.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { button } from "./forms";
import type { Harebell } from "./harness";
import { folder } from "./node";

export const NINE = Date.UTC(2025, 2, 4, 9);

/** A line of an import: Billing timed out on order `n`, so many seconds after nine. */
export function timeout(n: number, more = {}): object {
  return {
    source_queue: "billing_error",
    origin_queue: "billing",
    routing_key: "Orders.Created",
    party: "Billing",
    reason: "error",
    exception_type: "TimeoutException",
    error: `Order ORD-${n} timed out`,
    failed_at: new Date(NINE + n * 1000).toISOString(),
    body: JSON.stringify({ order: `ORD-${n}`, total: n }),
    ...more,
  };
}

export function timeouts(from: number, to: number): object[] {
  return Array.from({ length: to - from + 1 }, (_, n) => timeout(from + n));
}

export const jsonLines = (messages: object[]): string =>
  messages.map((it) => `${JSON.stringify(it)}\n`).join("");

export async function store(harebell: Harebell, messages: object[]): Promise<void> {
  await writeFile(join(folder(), "failed.jsonl"), jsonLines(messages));
  await harebell.cli("failed", "import", "failed.jsonl");
}

export const list = (page: Page): Locator => page.getByRole("grid", { name: "Failed messages" });
export const tally = (page: Page): Locator => page.locator(".failed-bar").getByRole("status");
export const chips = (page: Page): Locator => page.getByRole("list", { name: "Filters" });
export const toasts = (page: Page): Locator => page.locator(".toasts");

export function group(page: Page, text: string): Locator {
  return page.getByRole("region", { name: "Groups" }).getByRole("listitem").filter({ hasText: text });
}

export async function fromMenu(within: Locator | Page, menu: string, item: string | RegExp): Promise<void> {
  await button(within, menu).click();
  await ("page" in within ? within.page() : within).getByRole("menuitem", { name: item }).click();
}
