import { card, command, POST, type } from "./canvas";
import { expect, test } from "./harness";

async function addTopic(page, name) {
  await command(page, "New topic");
  await type(page, "Name of the new topic", name);
  await card(page, name).waitFor();
}

test("any two revisions are compared, and restoring one can be undone", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").waitFor();
  const first = await harebell.exported();
  await addTopic(page, "Stamps");
  await addTopic(page, "Cards");
  const last = await harebell.exported();

  await page.keyboard.press("h");
  const revisions = page.getByRole("listbox", { name: "Revisions" });
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await expect(revisions.getByRole("option")).toHaveText([/Cards.*Current/, /Stamps/, /Import/]);
  await expect(changes).toHaveText([/Cards/]);
  await page.getByLabel("Compare with").selectOption("1");
  await expect(changes).toHaveText([/Stamps/, /Cards/]);

  await revisions.press("ArrowDown");
  await revisions.press("ArrowDown");
  await page.getByRole("button", { name: "Restore revision 1" }).click();
  await expect.poll(harebell.exported).toBe(first);
  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await expect.poll(harebell.exported).toBe(last);
});

test("a change from elsewhere is announced, and undo cannot wipe it out", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").waitFor();
  const notice = page.locator(".notice", { hasText: "Changed elsewhere" });
  await addTopic(page, "Stamps");
  await expect(notice).toBeHidden();

  await harebell.cli("topic", "add", "Returns");
  await expect(notice).toContainText("Returns");
  await expect(page.getByRole("button", { name: "Undo", exact: true })).toBeDisabled();
  const another = await harebell.openAnother();
  await card(another, "Letters").waitFor();
  await addTopic(another, "Cards");
  await expect(notice).toContainText("Cards");
  await notice.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveText([
    /Returns/,
    /Cards/,
  ]);
});

test("the notice does not count this window's edits as someone else's", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").waitFor();
  const notice = page.locator(".notice", { hasText: "Changed elsewhere" }).locator("p");
  await harebell.cli("topic", "add", "Returns");
  await expect(notice).toHaveText("Added topic Returns.");
  await addTopic(page, "Stamps");
  await harebell.cli("topic", "add", "Cards");
  await expect(notice).toHaveText("Added topic Cards.");
});

test("an edit made before the news arrives is refused, and can be made again", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").dblclick();
  const listed = await (await page.waitForResponse("**/solution.list")).text();
  await page.route("**/solution.list", (route) => route.fulfill({ body: listed }));
  await harebell.cli("topic", "add", "Returns");

  await type(page, "New name of Letters", "Mail");
  await expect(page.locator(".name-box")).toContainText("changed elsewhere");
  await expect(card(page, "Returns")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect.poll(harebell.exported).toMatch(/topics.Mail.*topics.Returns/s);
});

test("the design is read again only when its revision moves", async ({ page, harebell }) => {
  await harebell.open(POST);
  await card(page, "Letters").waitFor();
  const reads = [];
  page.on("request", (request) => request.url().endsWith("/design.get") && reads.push(request));
  await addTopic(page, "Stamps");
  for (const _ of [1, 2, 3]) await page.waitForResponse("**/solution.list");
  expect(reads).toHaveLength(0);
});

test("solutions are duplicated, renamed, deleted and brought back", async ({ page, harebell }) => {
  await harebell.open(POST);
  const current = (name) => page.getByRole("button", { name: `Solution: ${name}`, exact: true });
  const name = page.getByRole("dialog").getByLabel("Name");
  await current("Post").click();
  await page.getByRole("menuitem", { name: "Duplicate this solution" }).click();
  await name.press("Enter");
  await current("Post copy").waitFor();
  await command(page, "Rename this solution");
  await name.fill("Mail");
  await name.press("Enter");
  await current("Mail").waitFor();

  await command(page, "Delete this solution");
  await current("Post").waitFor();
  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await current("Mail").waitFor();

  await command(page, "Delete this solution");
  await current("Post").waitFor();
  await command(page, "Delete this solution");
  await page.getByRole("button", { name: "Deleted solutions" }).click();
  await page.getByRole("button", { name: "Restore Mail" }).click();
  await expect(card(page, "Letters")).toBeVisible();
  expect(await harebell.exported()).toContain('name = "Mail"');
});
