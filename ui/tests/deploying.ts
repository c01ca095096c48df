// A vhost for each test on the private node, and the Deploy view as a user finds it.

import { randomUUID } from "node:crypto";
import type { Locator, Page } from "@playwright/test";
import { POST } from "./canvas";
import { button, dialog } from "./forms";
import { test as base, expect } from "./harness";

export { POST };

export const READER = "Harebell.Post.Letters.Reader";
export const COURIER = "Harebell.Post.Parcels.Courier";

export const withTransport = (settings: string): string =>
  POST.replace("[topics.Parcels]", `[topics.Letters.transport]\n${settings}\n[topics.Parcels]`);
export const WITHOUT_READER: string = POST.replace('[parties.Reader]\nreceive = ["Letters.#"]\n', "");

export class Vhost {
  readonly name = `test-${randomUUID().slice(0, 8)}`;

  constructor(readonly ports: { amqp: string; management: string }) {}

  /** A group on the private node, which makes the vhost itself. Further keys may be appended. */
  local(group = "Local"): string {
    return `[groups.${group}]\nlocal = true\nvhost = "${this.name}"\n`;
  }

  /** A group that takes the private node for anyone's broker. */
  remote(group: string): string {
    const { amqp, management } = this.ports;
    const server = `{ host = "127.0.0.1", port = ${amqp}, management_port = ${management} }`;
    return `[groups.${group}]\nservers = [${server}]\nvhost = "${this.name}"\n`;
  }

  async isOlderThan(version: string): Promise<boolean> {
    const { rabbitmq_version } = await this.api("GET", "overview");
    return rabbitmq_version.localeCompare(version, "en", { numeric: true }) < 0;
  }

  /** The management API, as its administrator. `~` in the path stands for the vhost. Null is "not found". */
  async api(method: string, path: string, body?: unknown) {
    const response = await fetch(
      `http://127.0.0.1:${this.ports.management}/api/${path.replace("~", this.name)}`,
      {
        method,
        headers: { authorization: `Basic ${btoa("guest:guest")}`, "content-type": "application/json" },
        body: body === undefined ? undefined : JSON.stringify(body),
      },
    );
    const text = await response.text();
    if (response.status === 404) return null;
    expect(response.ok, `${method} ${path}: ${text}`).toBe(true);
    return text ? JSON.parse(text) : {};
  }

  queue(name: string) {
    return this.api("GET", `queues/~/${name}`);
  }

  async sendLetters(...bodies: string[]): Promise<void> {
    for (const payload of bodies) {
      const message = {
        routing_key: "Letters.Sent",
        payload,
        payload_encoding: "string",
        properties: { delivery_mode: 2 },
      };
      expect(await this.api("POST", "exchanges/~/Harebell.Post.Letters/publish", message)).toEqual({
        routed: true,
      });
    }
  }

  /** Empties a queue, and gives the bodies in their order. */
  async take(queue: string): Promise<string[]> {
    const all = { count: 1000, ackmode: "ack_requeue_false", encoding: "auto" };
    const messages: Array<{ payload: string }> = await this.api("POST", `queues/~/${queue}/get`, all);
    return messages.map(({ payload }) => payload);
  }
}

export const test = base.extend<{ vhost: Vhost; second: Vhost }>({
  vhost: async ({ harebell }, use) => lend(new Vhost(await harebell.ports()), use),
  second: async ({ harebell }, use) => lend(new Vhost(await harebell.ports()), use),
});

async function lend(vhost: Vhost, use: (vhost: Vhost) => Promise<void>): Promise<void> {
  await use(vhost);
  // The broker has been seen to answer this with an error. What matters is that the vhost goes.
  await expect(() => vhost.api("DELETE", "vhosts/~")).toPass({ timeout: 10_000 });
}

export const main = (page: Page): Locator => page.getByRole("main");
export const topBar = (page: Page): Locator => page.locator(".top-bar");

/** The rows of an action such as "replace queue" whose object has exactly this name. */
export function step(page: Page, action: string, name: string): Locator {
  return page
    .locator(".step")
    .filter({ has: page.locator(".step-action").getByText(action, { exact: true }) })
    .filter({ has: page.locator(".step-head").getByText(name, { exact: true }) });
}

export async function showView(page: Page, name: string): Promise<void> {
  await page.getByRole("navigation", { name: "Views" }).getByRole("button", { name }).click();
}

/** Chooses among the segments of a control, such as the view's tabs. */
export async function choose(page: Page, control: string, label: string): Promise<void> {
  await page.getByRole("radiogroup", { name: control }).getByText(label).click();
}

export async function showTab(page: Page, name: string): Promise<void> {
  await showView(page, "Deploy");
  await choose(page, "Part of Deploy", name);
}

export async function ask(page: Page): Promise<Locator> {
  await button(main(page), /^Deploy (revision \d+ )?to /).click();
  return dialog(page);
}

export const confirmation = (page: Page): Locator => button(dialog(page), /^Deploy [\d,]+ steps?$/);

export async function deploy(page: Page): Promise<void> {
  await ask(page);
  await confirmation(page).click();
}
