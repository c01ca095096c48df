// The day's walk in the real window has axe look at its dialogs and jobs too.

import { violations } from "./accessibility";
import { choose, main, showView, test } from "./deploying";
import { expect, SHOP } from "./harness";

const VIEWS = {
  Design: [],
  Deploy: ["Plan", "History", "Groups"],
  Monitor: ["Health", "Overview", "Queues", "Exchanges", "Cluster", "Dashboard", "Log"],
  Failed: [],
  Alerts: ["Firing", "Rules", "Channels", "Report"],
  Test: [],
};

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in any view, in the ${colorScheme} theme`, async ({ page, harebell, vhost }) => {
    test.slow();
    const found: string[] = [];
    async function look(where: string): Promise<void> {
      await expect(main(page).locator(".spinner")).toHaveCount(0);
      found.push(...(await violations(page)).map((violation) => `${where}: ${violation}`));
    }

    await page.emulateMedia({ colorScheme });
    await harebell.open();
    await expect(page.getByText("Welcome to Harebell")).toBeVisible();
    await look("First start");

    await harebell.import(SHOP.replace(/\[groups\.Local\].*/s, vhost.local()));
    await harebell.cli("deploy", "--yes");
    await harebell.cli("alert", "ready-made");
    await harebell.cli(
      "send",
      "--party",
      "Storefront",
      "--topic",
      "Orders.Created",
      "--body",
      "{}",
      "--count",
      "3",
    );
    await harebell.cli("receive", "--party", "Billing", "--count", "2", "--exec", "exit 1");
    await harebell.cli("failed", "collect", "--until-empty");
    for (const [view, parts] of Object.entries(VIEWS)) {
      await showView(page, view);
      if (parts.length === 0) await look(view);
      for (const part of parts) {
        await choose(page, `Part of ${view}`, part);
        await look(`${view}, ${part}`);
      }
    }
    await showView(page, "Design");
    for (const picture of ["Objects", "Broker"]) {
      await main(page).getByText(picture, { exact: true }).first().click();
      await look(picture);
    }
    expect(found).toEqual([]);
  });
}
