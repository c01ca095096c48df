import type { Page } from "@playwright/test";
import { card, command, POST } from "./canvas";
import { button, dialog, field } from "./forms";
import { expect, test } from "./harness";

async function offer(page: Page, name: string, content: string | Buffer): Promise<void> {
  await page
    .locator("[type=file]")
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

const BROKER = JSON.stringify({
  users: [{ name: "clerk", password_hash: "not-to-be-kept", tags: "" }],
  vhosts: [{ name: "north" }, { name: "south" }],
  exchanges: [{ name: "mail", vhost: "south", type: "fanout" }],
  queues: [
    { name: "sledges", vhost: "north" },
    { name: "vans", vhost: "south" },
    { name: "boats", vhost: "south", arguments: { "x-dead-letter-exchange": "nowhere" } },
  ],
  bindings: [{ source: "mail", vhost: "south", destination: "vans", destination_type: "queue" }],
});

const SORTER = `asyncapi: 3.0.0
info: { title: Sorter, version: "1" }
channels:
  sorted: { address: Sacks.Sorted }
operations:
  announce:
    action: send
    channel: { $ref: "#/channels/sorted" }
`;

test("a file is imported as it was written, or refused with the cause", async ({ page, harebell }) => {
  const text = POST.replace('name = "Post"', '$&\ndescription = "Café"');
  const commented = (size) => Buffer.from(`${text}#`.padEnd(size - 1, "x"));
  const choose = (buffer: Buffer): Promise<void> => offer(page, "post.toml", buffer);
  await harebell.open();
  await button(page, /^Import a file/).click();

  await choose(Buffer.from(text, "latin1"));
  await expect(dialog(page).getByRole("alert")).toContainText("post.toml is not UTF-8");

  const requests = [];
  page.on("request", (request) => request.url().endsWith("/solution.check") && requests.push(request));
  await choose(commented(16 * 2 ** 20 + 1));
  await expect(dialog(page).getByRole("alert")).toContainText("16777217 bytes, and the limit is 16 MiB");
  expect(requests).toHaveLength(0);

  await choose(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`));
  await button(dialog(page), "Import").click();
  await expect(card(page, "Letters")).toBeVisible();
  expect(await harebell.exported()).toContain('description = "Café"');
});

test("a file with hundreds of problems lists them a hundred at a time", async ({ page, harebell }) => {
  const parties = Array.from({ length: 250 }, (_, n) => `[parties.Party${n}]\nreceive = ["Nowhere.#"]\n`);
  const buffer = Buffer.from(`format = 1\nname = "Post"\n${parties.join("")}`);
  await harebell.open();
  await button(page, /^Import a file/).click();
  await offer(page, "post.toml", buffer);

  const problems = dialog(page).locator(".diagnostic");
  await expect(problems).toHaveCount(100);
  await button(dialog(page), "Show 100 of 150 more").click();
  await button(dialog(page), "Show 50 more").click();
  await expect(problems).toHaveCount(250);
  await expect(problems.last()).toContainText("Party249");
});

test("definitions ask for a vhost, and are previewed before anything is saved", async ({
  page,
  harebell,
}) => {
  await harebell.open();
  await button(page, /^Import a file/).click();
  await offer(page, "depots.json", BROKER);
  await expect(dialog(page)).toContainText("RabbitMQ definitions ·");
  await expect(button(dialog(page), "Import")).toBeDisabled();

  await field(dialog(page), "Virtual host").selectOption({ label: "south (4 objects)" });
  await expect(field(dialog(page), "Name")).toHaveValue("depots south");
  await expect(dialog(page)).toContainText("1 exchange, 2 queues and 1 binding");
  await expect(dialog(page).getByRole("region", { name: "Left out" })).toContainText("user");
  await dialog(page).getByText("1 warning").click();
  await expect(dialog(page).locator(".diagnostic")).toContainText("nowhere");

  await field(dialog(page), "Name").fill("a/b");
  await expect(field(dialog(page), "Name")).toHaveAttribute("aria-invalid", "true");
  await expect(button(dialog(page), "Import")).toBeDisabled();
  await field(dialog(page), "Name").fill("South");
  await expect(dialog(page)).toContainText("A new solution, South");
  await expect(harebell.exported()).rejects.toThrow();

  await button(dialog(page), "Import").click();
  await expect(button(page, "Solution: South")).toBeVisible();
  const saved = await harebell.exported();
  expect(saved).toContain("[queues.vans]");
  expect(saved).not.toMatch(/sledges|not-to-be-kept/);
});

test("AsyncAPI adds to a solution that is there, and the dialog says so first", async ({
  page,
  harebell,
}) => {
  await harebell.open(POST);
  await command(page, "Import a file");
  await offer(page, "sorter.yml", SORTER);
  await expect(dialog(page)).toContainText("A new solution, Sorter");

  await field(dialog(page), "Import into").selectOption("Post");
  await expect(dialog(page)).toContainText("Post exists, and gets a new revision");
  await expect(dialog(page)).toContainText("3 topics and 4 parties");
  expect(await harebell.exported()).not.toContain("Sacks");

  await button(dialog(page), "Import").click();
  await expect(card(page, "Sacks")).toBeVisible();
  await expect(card(page, "Letters")).toBeVisible();
});

test("a malformed or dangling file is refused with its place", async ({ page, harebell }) => {
  await harebell.open();
  await button(page, /^Import a file/).click();
  const dangling = { bindings: [{ source: "amq.topic", destination: "lost", destination_type: "queue" }] };
  for (const [name, text, fault] of [
    ["a.json", '{\n  "queues": [,]\n}', /not valid JSON.*line 2 column 14/],
    ["b.yaml", "asyncapi: 3.0.0\ninfo: a: b\n", /not valid YAML.*line 2.*column/],
    ["c.json", JSON.stringify(dangling), /the queue "lost", and there is none/],
    ["d.json", "{}", /neither RabbitMQ's definitions nor AsyncAPI/],
  ] as const) {
    await offer(page, name, text);
    await expect(dialog(page).getByRole("alert")).toContainText(fault);
    await expect(button(dialog(page), "Import")).toBeDisabled();
  }
});
