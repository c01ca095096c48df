// Health as a user finds it, and a way to lose the broker without stopping it.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Locator, Page } from "@playwright/test";
import { test as base, topBar, type Vhost } from "./deploying";

export const glance = (page: Page): Locator => topBar(page).getByRole("button", { name: /^Health: / });
export const verdict = (page: Page): Locator => page.getByRole("region", { name: "Verdict" });
export const pane = (page: Page): Locator => page.getByRole("complementary", { name: "Endpoint" });
export const part = (within: Locator | Page, name: string): Locator =>
  within.getByRole("region", { name, exact: true });

export function endpoint(page: Page, name: string): Locator {
  const rows = page.getByRole("grid", { name: "Endpoints" }).getByRole("row");
  return rows.filter({ has: page.getByText(name, { exact: true }) });
}

/** Stands between Harebell and the private node, on loopback. */
export type Relay = { group: string; cut: () => void; mend: () => void };

export const test = base.extend<{ relay: Relay }>({ relay: ({ vhost }, use) => lend(vhost, use) });

async function lend(vhost: Vhost, use: (relay: Relay) => Promise<void>): Promise<void> {
  const sockets = new Set<Socket>();
  let isCut = false;
  const servers = [vhost.ports.amqp, vhost.ports.management].map((port) =>
    createServer((near) => {
      if (isCut) return void near.destroy();
      const far = connect(Number(port), "127.0.0.1");
      for (const socket of [near, far]) sockets.add(socket.on("error", () => undefined));
      near.pipe(far).pipe(near);
    }).listen(0, "127.0.0.1"),
  );
  await Promise.all(servers.map((server) => once(server, "listening")));
  const [amqp, management] = servers.map((server) => (server.address() as AddressInfo).port);
  function cut(): void {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }

  await vhost.api("PUT", "vhosts/~");
  const server = `{ host = "127.0.0.1", port = ${amqp}, management_port = ${management} }`;
  await use({
    group: `[groups.Live]\nservers = [${server}]\nvhost = "${vhost.name}"\n`,
    cut,
    mend() {
      isCut = false;
    },
  });
  cut();
  for (const server of servers) server.close();
}
