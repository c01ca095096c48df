// A webhook's server on loopback, and the Alerts view as a user finds it.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Locator, Page } from "@playwright/test";
import { test as base, choose, showView, type Vhost } from "./deploying";

export type Hook = {
  port: number;
  url: string;
  /** What it answers with. */
  status: number;
  received: Array<{ path: string; authorization: string | undefined; body: string }>;
};

export const test = base.extend<{ hook: Hook }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async hook({}, use) {
    const server = createServer(async (request, response) => {
      const { url: path = "", headers } = request;
      hook.received.push({ path, authorization: headers.authorization, body: await text(request) });
      response.writeHead(hook.status).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    const hook: Hook = { port, url: `http://127.0.0.1:${port}/ops`, status: 200, received: [] };
    await use(hook);
    server.close();
    server.closeAllConnections();
  },
});

export async function showAlerts(page: Page, tab: string): Promise<void> {
  await showView(page, "Alerts");
  await choose(page, "Part of Alerts", tab);
}

export function items(page: Page, list: string): Locator {
  return page.getByRole("list", { name: list, exact: true }).getByRole("listitem");
}

export const badge = (page: Page): Locator =>
  page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: "Alerts" }).locator(".badge");

/** Declares a queue, and puts messages in it. */
export async function fill(vhost: Vhost, queue: string, messages: number): Promise<void> {
  await vhost.api("PUT", `queues/~/${encodeURIComponent(queue)}`, { durable: true });
  const message = { routing_key: queue, payload: "x", payload_encoding: "string", properties: {} };
  for (let sent = 0; sent < messages; sent++)
    await vhost.api("POST", "exchanges/~/amq.default/publish", message);
}
