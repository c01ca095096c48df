// Finds the designer's forms as a user does: by their labels.

import type { Locator, Page } from "@playwright/test";

export function inspector(page: Page): Locator {
  return page.getByRole("complementary", { name: "Inspector" });
}

export function dock(page: Page): Locator {
  return page.getByRole("region", { name: "Dock" });
}

export function dialog(page: Page): Locator {
  return page.locator(".dialog");
}

export function section(page: Page, name: string): Locator {
  return inspector(page).getByRole("region", { name, exact: true });
}

export function button(within: Locator | Page, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function field(within: Locator, label: string): Locator {
  return within.getByLabel(label, { exact: true });
}

/** A row of the condition builder, such as "Top row" or "Row 1.2". */
export function row(page: Page, name: string): Locator {
  return dialog(page).getByRole("group", { name, exact: true });
}

export async function showSolution(page: Page): Promise<void> {
  await inspector(page).waitFor();
  if (await button(inspector(page), "Solution").isVisible())
    await button(inspector(page), "Solution").click();
}

/** Opens an element's panel from the solution's lists. */
export async function show(page: Page, list: string, name: string): Promise<void> {
  await showSolution(page);
  await section(page, list).getByText(name, { exact: true }).click();
}

export async function showTab(page: Page, name: string): Promise<void> {
  await dock(page).getByRole("tab", { name }).click();
}

export async function enter(box: Locator, text: string): Promise<void> {
  await box.fill(text);
  await box.press("Enter");
}
