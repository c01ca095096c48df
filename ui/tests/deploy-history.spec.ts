import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { card, command } from "./canvas";
import {
  ask,
  confirmation,
  deploy,
  main,
  POST,
  READER,
  showTab,
  showView,
  step,
  test,
  topBar,
  withTransport,
} from "./deploying";
import { button, dialog } from "./forms";
import { expect } from "./harness";
import { start } from "./node";

const CENSOR = "Harebell.Post.Letters.Censor";
const WITH_CENSOR = `${POST}[parties.Censor]\nreceive = ["Letters.Sent"]\n`;

test("the history has each step's result, and rolls back without changing the design", async ({
  page,
  harebell,
  vhost,
}) => {
  for (const design of [POST, WITH_CENSOR]) {
    await harebell.import(design + vhost.local());
    await harebell.cli("deploy", "--yes");
  }
  const [{ author }] = JSON.parse(await harebell.cli("deployments", "--json")).deployments;
  await harebell.open();
  await expect(card(page, "Censor")).toBeVisible();
  await command(page, "Show past deployments");
  const entries = page.getByRole("list", { name: "Deployments" }).getByRole("button");
  await expect(entries).toContainText(["Revision 2 to Local", "Revision 1 to Local"]);
  await expect(page.getByRole("region", { name: "Deployment" })).toContainText(author);
  await expect(step(page, "create queue", CENSOR)).toContainText("Applied");

  await entries.first().press("ArrowDown");
  await button(page, "Roll back to revision 1…").click();
  await expect(main(page)).toContainText("Revision 1 is not the newest design");
  await expect(step(page, "remove queue", CENSOR)).toBeVisible();
  await button(page, "Show what differs").click();
  await expect(dialog(page).locator("[data-kind=removed]")).toContainText("Censor");
  await button(dialog(page), "Close").click();

  await showView(page, "Monitor");
  await showView(page, "Deploy");
  await expect(main(page), "a rollback that was only looked at is forgotten").toContainText(
    "Local is up to date",
  );
  await command(page, "Roll back to an earlier revision", "Revision 1");
  await expect(await ask(page)).toContainText("This is not the newest design, which is revision 2");
  await confirmation(page).click();
  await expect(main(page)).toContainText("Deployed revision 1 to Local");
  expect(await vhost.queue(CENSOR)).toBeNull();
  expect(await harebell.exported()).toContain("Censor");
  await expect(topBar(page)).toContainText("changes not deployed");
  await showTab(page, "History");
  await expect(entries).toHaveCount(3);
});

test("a deployment whose process was killed is listed as unfinished", async ({ page, harebell, vhost }) => {
  await harebell.import(POST + vhost.local());
  await harebell.cli("deploy", "--yes");
  await harebell.open(withTransport('queue_type = "quorum"') + vhost.local());
  await showView(page, "Deploy");
  await ask(page);
  const rival = start("deploy", "--yes");
  const ended = once(rival, "exit");
  try {
    await expect.poll(() => vhost.queue(`${READER}_Hold`), { intervals: [100] }).not.toBeNull();
    await confirmation(page).click();
    await expect(main(page).getByRole("alert"), "the other holds the lock").toContainText(
      "Nothing was deployed",
    );
  } finally {
    rival.kill("SIGKILL");
    await ended;
  }

  await showTab(page, "History");
  const shown = page.getByRole("region", { name: "Deployment" });
  await expect(shown).toContainText("Revision 2 to LocalUnfinished");
  await expect(shown).toContainText("wait in holding queues");
  await button(page, "Plan it for Local…").click();
  await expect(step(page, "replace queue", READER).first()).toContainText("Its replacement was interrupted");
});

test("another group is connected to only when picked, and its revision is promoted", async ({
  page,
  harebell,
  vhost,
  second,
}) => {
  const groups = vhost.local() + second.local("Staging");
  await harebell.open(POST + groups);
  await harebell.cli("deploy", "--yes", "--group", "Local");
  await showTab(page, "Groups");
  await expect(page.getByRole("region", { name: "What Local runs" })).toContainText(
    "Revision 1The newest design",
  );
  expect(await second.api("GET", "vhosts/~"), "connecting would have made it").toBeNull();
  await button(page, "Staging").click();
  await expect(main(page)).toContainText("Staging runs nothing yet, so there is nothing to promote");
  await expect(button(page, /^Promote/)).toBeDisabled();

  await harebell.import(WITH_CENSOR + groups);
  await harebell.cli("deploy", "--yes", "--group", "Staging");
  await harebell.import(`${WITH_CENSOR}[topics.Untried]\n${groups}`);
  await button(page, "Read again").click();
  await expect(page.getByRole("region", { name: "What Staging runs" })).toContainText(
    "Revision 2Not the newest",
  );
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText("Added party Censor");
  await button(page, "Promote revision 2 to Local…").click();
  await expect(main(page)).toContainText("Revision 2, which Staging runs, is not the newest design");
  await deploy(page);
  await expect(main(page)).toContainText("Deployed revision 2 to Local");
  expect(await vhost.queue(CENSOR)).not.toBeNull();
  expect(await vhost.api("GET", "exchanges/~/Harebell.Post.Untried")).toBeNull();

  await command(page, "Compare with another group", "Staging");
  await expect(main(page)).toContainText("Both run the same design");
});

test("a design deployed from another database is compared, but cannot be promoted", async ({
  page,
  harebell,
  vhost,
  second,
}, info) => {
  await second.api("PUT", "vhosts/~");
  const groups = vhost.local() + second.remote("Staging");
  await harebell.import(WITH_CENSOR + groups);
  await harebell.cli("deploy", "--yes", "--group", "Staging");
  const [file, elsewhere] = [info.outputPath("post.toml"), ["--data-dir", info.outputPath("data")]];
  await writeFile(file, `${WITH_CENSOR}[topics.Foreign]\n${groups}`);
  await harebell.cli(...elsewhere, "import", file);
  await harebell.cli(...elsewhere, "deploy", "--yes", "--group", "Staging");

  await harebell.open();
  await showTab(page, "Groups");
  await button(page, "Staging").click();
  await expect(main(page)).toContainText("Staging runs a design that is no revision here");
  await expect(page.getByRole("list", { name: "Changes" })).toContainText("Foreign");
  await expect(button(page, /^Promote/)).toBeDisabled();
});
