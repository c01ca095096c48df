// Stored failures to open and to resubmit, on a vhost where nothing was designed.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { test as base, showView, type Vhost } from "./deploying";
import { folder } from "./node";

/** A line of `harebell failed import`. */
export type Stored = Record<string, unknown> & { error?: string };

type Delivery = {
  payload: string;
  properties: { headers: Record<string, unknown> } & Record<string, unknown>;
};

type Estate = {
  /** Shows the Failed view of the group Local with these in it. `more` is appended to the solution. */
  open: (failures: Stored[], more?: string) => Promise<void>;
  /** Empties a queue. The payloads are in base64. */
  deliveries: (queue: string) => Promise<Delivery[]>;
};

const USUAL: Stored = {
  source_queue: "billing_error",
  origin_queue: "billing",
  routing_key: "Orders.Created",
  reason: "error",
  body: "{}",
};

export const test = base.extend<{ estate: Estate }>({
  async estate({ page, harebell, vhost }, use) {
    await declare(vhost, "billing", "billing_error", "shipping");
    await use({
      async open(failures, more = "") {
        await harebell.import(`format = 1\nname = "Post"\n${vhost.local()}${more}`);
        const lines = failures.map((failure) => JSON.stringify({ ...USUAL, ...failure }));
        await writeFile(join(folder(), "stored.jsonl"), lines.join("\n"));
        await harebell.cli("failed", "import", "stored.jsonl", "--group", "Local");
        await harebell.open();
        await showView(page, "Failed");
      },
      deliveries: (queue) =>
        vhost.api("POST", `queues/~/${queue}/get`, {
          count: 100,
          ackmode: "ack_requeue_false",
          encoding: "base64",
        }),
    });
  },
});

export async function declare(vhost: Vhost, ...queues: string[]): Promise<void> {
  await vhost.api("PUT", "vhosts/~");
  for (const queue of queues) await vhost.api("PUT", `queues/~/${queue}`, { durable: true });
}

export const pane = (page: Page): Locator => page.getByRole("complementary", { name: "Message" });

export async function openMessage(page: Page, text: string): Promise<void> {
  await page.locator(".grid-row", { hasText: text }).first().locator("td").nth(1).click();
  await pane(page).getByRole("region", { name: "Error" }).getByText(text).waitFor();
}

export function numbered(length: number, rest: Stored = {}): Stored[] {
  return Array.from({ length }, (_, at) => ({
    error: `Order ${at + 1} timed out`,
    body: `${at + 1}`,
    ...rest,
  }));
}
