import { card, POST } from "./canvas";
import { button, dialog } from "./forms";
import { expect, test } from "./harness";

test("a file is imported as it was written, or refused with the cause", async ({ page, harebell }) => {
  const text = POST.replace('name = "Post"', '$&\ndescription = "Café"');
  const commented = (size) => Buffer.from(`${text}#`.padEnd(size - 1, "x"));
  async function choose(buffer: Buffer): Promise<void> {
    await page.locator("[type=file]").setInputFiles({ name: "post.toml", mimeType: "text/plain", buffer });
    await button(dialog(page), "Import").click();
  }
  await harebell.open();
  await button(page, /^Import a file/).click();

  await choose(Buffer.from(text, "latin1"));
  await expect(dialog(page).getByRole("alert")).toContainText("post.toml is not UTF-8");

  const requests = [];
  page.on("request", (request) => request.url().endsWith("/solution.import") && requests.push(request));
  await choose(commented(4 * 2 ** 20 + 1));
  await expect(dialog(page).getByRole("alert")).toContainText("4194305 bytes, and the limit is 4 MiB");
  expect(requests).toHaveLength(0);

  await choose(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`));
  await expect(card(page, "Letters")).toBeVisible();
  expect(await harebell.exported()).toContain('description = "Café"');
});

test("a file with hundreds of problems lists them a hundred at a time", async ({ page, harebell }) => {
  const parties = Array.from({ length: 250 }, (_, n) => `[parties.Party${n}]\nreceive = ["Nowhere.#"]\n`);
  const buffer = Buffer.from(`format = 1\nname = "Post"\n${parties.join("")}`);
  await harebell.open();
  await button(page, /^Import a file/).click();
  await page.locator("[type=file]").setInputFiles({ name: "post.toml", mimeType: "text/plain", buffer });
  await button(dialog(page), "Import").click();

  const problems = dialog(page).locator(".diagnostic");
  await expect(problems).toHaveCount(100);
  await button(dialog(page), "Show 100 of 150 more").click();
  await button(dialog(page), "Show 50 more").click();
  await expect(problems).toHaveCount(250);
  await expect(problems.last()).toContainText("Party249");
});
