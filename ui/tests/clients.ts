// The Test view as a user finds it.

import type { Locator, Page } from "@playwright/test";
import { command } from "./canvas";
import { showView } from "./deploying";
import { button, field } from "./forms";
import { expect } from "./harness";

/** Further transport keys and a group may be appended. */
export const ORDERS = `format = 1
name = "Shop"
[parties.Storefront]
send = ["Orders.#"]
[parties.Billing]
receive = ["Orders.#"]
[parties.Warehouse]
receive = ["Orders.#"]
[topics.Orders]
subtopics = ["Created", "Cancelled"]
[topics.Orders.transport]
`;

export const inMemory = (transport = ""): string => `${ORDERS}kind = "memory"\n${transport}\n[groups.Desk]\n`;

export const client = (page: Page, party: string): Locator =>
  page.getByRole("region", { name: party, exact: true });
export const pane = (page: Page): Locator => page.getByRole("complementary", { name: "Message" });
export const rows = (within: Locator | Page): Locator => within.locator(".grid-row");

export function figure(column: Locator, label: string): Locator {
  return column.locator(`.figures dt:text-is("${label}") + dd`);
}

export async function askToConnect(page: Page, party: string): Promise<void> {
  await showView(page, "Test");
  await expect(button(page, "Connect as…")).toBeEnabled();
  await command(page, "Connect as a party", party);
}

export async function connect(page: Page, party: string): Promise<Locator> {
  await askToConnect(page, party);
  await expect(client(page, party)).toBeFocused();
  return client(page, party);
}

export async function receive(column: Locator): Promise<void> {
  await column.getByRole("switch", { name: "Receive" }).click();
  await expect(column.locator(".client-header")).toContainText("Receiving");
}

export async function send(column: Locator, body: string, copies = 1): Promise<void> {
  await field(column, "Copies").fill(`${copies}`);
  await field(column, "Body to send").fill(body);
  await field(column, "Body to send").press("Control+Enter");
}
