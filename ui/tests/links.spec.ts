import { card } from "./canvas";
import { choose, POST, READER, showView, test } from "./deploying";
import { button, dialog, field, inspector, section, show, showSolution } from "./forms";
import { expect, hold } from "./harness";

test("a link is drawn, refused where it would loop, deployed, and shown as it waits and runs", async ({
  page,
  harebell,
  vhost,
  second,
}) => {
  const design = POST.replace("[parties.Reader]\n", '[parties.Reader]\ngroups = ["Central"]\n');
  await harebell.open(`${design}${vhost.local("Edge")}${second.local("Central")}`);
  await showSolution(page);
  await button(section(page, "Links"), "New link").click();
  await dialog(page).getByRole("option", { name: "Letters.#" }).click();
  await button(dialog(page), "Add").click();

  const network = page.getByRole("region", { name: "Diagram of the links" });
  const link = network.getByRole("region", { name: "EdgeToCentral" });
  await expect(network.getByRole("img", { name: "EdgeToCentral leads from Edge to Central" })).toBeAttached();
  await expect(link).toContainText("Not deployed");
  await expect(inspector(page)).toContainText("Harebell.Post._Link.EdgeToCentral.Letters");

  await button(page, "Add link").click();
  await field(dialog(page), "From").selectOption("Central");
  await dialog(page).getByRole("option", { name: "Letters.Sent" }).click();
  await expect(dialog(page)).toContainText("Letters.Sent would go round for ever");
  await expect(button(dialog(page), "Add")).toBeDisabled();
  await button(dialog(page), "Cancel").click();

  await harebell.cli("deploy", "--group", "Edge", "--yes");
  test.skip(await vhost.isOlderThan("3.11"), "Its shovel does not notice a refusal until the next message");
  await vhost.sendLetters("one", "two");
  await expect(link).toContainText("Refused2 waiting");
  await expect(section(page, "State")).toContainText("Central has not been deployed with it");
  await showView(page, "Monitor");
  await choose(page, "Part of Monitor", "Health");
  await expect(page.getByRole("table", { name: "Links" })).toContainText(
    "EdgeToCentral LettersCentralRefused2",
  );

  await harebell.cli("deploy", "--group", "Central", "--yes");
  await showView(page, "Design");
  await expect(link).toContainText("Running");
  await expect(link).not.toContainText("waiting");
  expect(await second.take(READER)).toEqual(["one", "two"]);

  await choose(page, "What to draw", "Topics");
  await button(card(page, "Letters"), /^EdgeToCentral, to Central/).click();
  await button(inspector(page), "Stop carrying Letters.#").click();
  await expect(section(page, "Carries")).toContainText("EdgeToCentral carries no topic");
});

test("changes to a link in quick succession are all kept", async ({ page, harebell, vhost, second }) => {
  await harebell.open(`name = "Post"
topics = { Letters = {}, Parcels = {}, Cards = {} }
links.Up = { from = "Edge", to = "Central", topics = ["Letters", "Parcels", "Cards"], tls.ca = "/pem/old" }
${vhost.local("Edge")}${second.local("Central")}`);
  await show(page, "Links", "Up");
  const answer = await hold(page, "design.edit");
  await field(inspector(page), "Client certificate").fill("/pem/edge");
  await field(inspector(page), "CA file").fill("/pem/ca");
  await button(inspector(page), "Stop carrying Letters").click();
  await button(inspector(page), "Stop carrying Parcels").click();
  answer();
  await expect.poll(harebell.exported).toContain('topics = ["Cards"]');
  expect(await harebell.exported()).toMatch(/"\/pem\/ca".*"\/pem\/edge"/s);
});
