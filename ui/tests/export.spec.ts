import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Parser } from "@asyncapi/parser";
import type { Page } from "@playwright/test";
import { command, POST } from "./canvas";
import { button, dialog, field } from "./forms";
import { expect, SHOP, test } from "./harness";

async function exported(page: Page, title: string, group?: string): Promise<{ name: string; text: string }> {
  await command(page, title);
  if (group) await field(dialog(page), "Group").selectOption(group);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(dialog(page), "Export").click(),
  ]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

/** What the official parser makes of a document, which it must find no error in. */
async function parsed(
  text: string,
): Promise<{ channels: unknown[]; operations: number; protocols: string[] }> {
  // The parser would fetch any reference that leaves the document.
  expect(text).not.toMatch(/"\$ref": "[^#]/);
  const { document, diagnostics } = await new Parser().parse(text);
  const errors = diagnostics.filter(({ severity }) => severity === 0);
  expect(errors.map(({ path, message }) => `${path.join("/")}: ${message}`)).toEqual([]);
  if (!document) throw new Error("The parser gave no document");
  return {
    channels: document
      .channels()
      .all()
      .map((channel) => channel.address()),
    operations: document.operations().length,
    protocols: document
      .servers()
      .all()
      .map((server) => server.protocol()),
  };
}

const ODD = `format = 1
name = "Почта и Co"
[topics."Billets doux"]
subtopics = ["Envoyé", "Très tard.Perdu"]
[topics."手紙"]
[topics.Whispers.transport]
kind = "memory"
[parties."Night porter"]
send = ["Billets doux.#", "Whispers.#"]
[parties."Читатель"]
receive = ["Billets doux.*", "手紙.#", "Whispers.#"]
[parties."Писатель"]
send = ["手紙.#"]
[groups.Local]
local = true
[groups."Far away"]
servers = [{ host = "localhost", port = 5671 }, { host = "::1", port = 5671 }]
vhost = "a/b c"
tls = { min_version = "1.3" }
[exchanges."in/out"]
type = "topic"
[queues."a/b"]
[queues."a#b"]
[queues."a{b}"]
[queues."a~b c%20?"]
[[bindings]]
source = "in/out"
queue = "a#b"
key = "{id}.#"
[[bindings]]
source = "amq.fanout"
queue = "a/b"
`;

test("definitions are exported for the group that is chosen", async ({ page, harebell }) => {
  const groups =
    '[groups.Local]\nlocal = true\n[groups.Night]\nlocal = true\nvhost = "night"\nprefix = "N"\n';
  await harebell.open(`${POST}${groups}[queues.sacks]\ntype = "quorum"\n`);
  const { name, text } = await exported(page, "Export RabbitMQ definitions", "Night");

  expect(name).toBe("Post.Night.definitions.json");
  const { vhosts, queues } = JSON.parse(text);
  expect(vhosts).toEqual([{ name: "night" }]);
  expect(queues).toContainEqual(expect.objectContaining({ name: "N.Post.Letters.Reader", vhost: "night" }));
  expect(queues).toContainEqual(
    expect.objectContaining({ name: "sacks", arguments: { "x-queue-type": "quorum" } }),
  );
});

test("the official parser takes the AsyncAPI of the shop", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  const { channels, operations } = await parsed((await exported(page, "Export AsyncAPI")).text);
  expect(channels).toContain("Orders.EU.Created");
  expect(operations).toBeGreaterThan(10);
});

test("the official parser takes the AsyncAPI of an estate", async ({ page, harebell }) => {
  await harebell.cli("import", join(import.meta.dirname, "../../examples/estate.json"));
  await harebell.open();
  const { channels } = await parsed((await exported(page, "Export AsyncAPI")).text);
  expect(channels).toEqual(expect.arrayContaining(["billing", "order.*.created"]));
});

test("the official parser takes the AsyncAPI of odd names", async ({ page, harebell }) => {
  await harebell.open(ODD);
  const { channels, protocols } = await parsed((await exported(page, "Export AsyncAPI", "Far away")).text);
  expect(channels).toEqual(expect.arrayContaining(["Billets doux.Envoyé", "手紙", "Whispers", "a/b"]));
  expect(protocols).toEqual(["amqps", "amqps"]);
});
