// A service with users, whose first is the administrator ada, and signing in as a user does.

import type { Locator, Page } from "@playwright/test";
import { test as base } from "./deploying";
import { fromMenu } from "./failures";
import { button, field } from "./forms";
import { expect } from "./harness";

export const PASSWORD = "correct horse, größe 42";

export type Team = {
  /** Of the page, with no token. */
  url: string;
  /** Each grant is like `operator`, `operator Post` or `operator Post Live`. */
  add: (name: string, ...grants: string[]) => Promise<void>;
  /** The status of a command that is sent with this token. */
  status: (token: string, command: string) => Promise<number>;
};

export const test = base.extend<{ team: Team }>({
  async team({ harebell, request }, use) {
    const { origin, hash } = new URL(harebell.url);
    const post = (token: string, command: string, data: object) =>
      request.post(`${origin}/api/${command}`, { data, headers: { Authorization: `Bearer ${token}` } });

    async function add(token: string, name: string, words: string[]): Promise<void> {
      const grants = words
        .map((it) => it.split(" "))
        .map(([role, solution, group]) => ({ role, solution, group }));
      const answer = await post(token, "user.add", { name, password: PASSWORD, grants });
      expect(answer.status(), await answer.text()).toBe(200);
    }

    await add(hash.replace("#token=", ""), "ada", ["administrator"]);
    const signedIn = await (await post("", "account.sign_in", { name: "ada", password: PASSWORD })).json();
    const { token } = await (await post(signedIn.token, "token.create", { name: "Set-up" })).json();
    await post(signedIn.token, "account.sign_out", {});
    await use({
      url: origin,
      add: (name, ...grants) => add(token, name, grants),
      status: async (token, command) => (await post(token, command, {})).status(),
    });
  },
});

export const gate = (page: Page): Locator => page.getByRole("dialog", { name: "Sign in" });

export const named = (page: Page, title: string | RegExp): Locator =>
  page.getByRole("dialog", { name: title });

export async function offer(page: Page, name: string, password: string): Promise<void> {
  await field(gate(page), "Name").fill(name);
  await field(gate(page), "Password").fill(password);
  await field(gate(page), "Password").press("Enter");
}

export async function signIn(page: Page, name: string, password = PASSWORD): Promise<Page> {
  await offer(page, name, password);
  await expect(gate(page)).toBeHidden();
  await expect(page.locator(`[aria-label="Account: ${name}"]`)).toBeVisible();
  return page;
}

export function fromAccount(page: Page, name: string, item: string): Promise<void> {
  return fromMenu(page, `Account: ${name}`, item);
}

/** Opens a user in "Users and access", as ada. */
export async function manage(page: Page, name: string): Promise<Locator> {
  await fromAccount(page, "ada", "Users and access");
  await button(page.getByRole("navigation", { name: "Users" }), new RegExp(`^${name} `)).click();
  return page.getByRole("region", { name: `User ${name}` });
}

export async function expectRefused(control: Locator, reason: string): Promise<void> {
  await expect(control).toBeDisabled();
  await expect(control).toHaveAttribute("title", `This needs the ${reason}`);
}

/** Fills with the commands that the service refuses this page for want of a role. */
export function refusals(page: Page): string[] {
  const refused: string[] = [];
  page.on("response", (response) => void (response.status() === 403 && refused.push(response.url())));
  return refused;
}
