// Every test gets an empty database behind a `harebell serve` of its own, and fails on any error in the page.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test as base, expect, type Page } from "@playwright/test";
import { folder, run, start } from "./node";

export { expect };

export const SHOP: string = readFileSync(join(import.meta.dirname, "../../examples/shop.toml"), "utf8");

export type Harebell = {
  /** Of the page, with the token. */
  url: string;
  /** Imports a solution file, if one is given, and shows the page. */
  open: (solution?: string) => Promise<void>;
  /** Shows the page in a second window, which shares no browser storage with the first. */
  openAnother: () => Promise<Page>;
  /** Runs the command line on the same data folder. It must succeed. */
  cli: (...words: string[]) => Promise<string>;
  /** Saves a solution file from the command line. */
  import: (solution: string) => Promise<void>;
  /** The only solution, as a file. */
  exported: () => Promise<string>;
  /** The private node's ports on 127.0.0.1, where guest signs in with the password guest. */
  ports: () => Promise<{ amqp: string; management: string }>;
};

export const test = base.extend<{ harebell: Harebell; serveFlags: string }>({
  serveFlags: ["", { option: true }],
  async harebell({ page, browser, serveFlags }, use, info) {
    for (const end of ["", "-wal", "-shm"])
      await rm(join(folder(), `data/harebell.db${end}`), { force: true });
    const server = start("serve", "--listen", "127.0.0.1:0", ...serveFlags.split(" ").filter(Boolean));
    const ended = once(server, "exit");
    const log = text(server.stderr);
    const [url] = await Promise.race([
      once(createInterface(server.stdout), "line"),
      log.then((said) =>
        Promise.reject(new Error(`harebell serve ended before it printed its address: ${said}`)),
      ),
    ]);
    const faults: string[] = [];
    const pages = [page];
    watch(page, faults);

    await use({
      url,
      async open(solution) {
        if (solution !== undefined) await save(solution);
        await page.goto(url);
      },
      async openAnother() {
        const another = await browser.newPage();
        pages.push(another);
        watch(another, faults);
        await another.goto(url);
        return another;
      },
      cli: run,
      import: save,
      exported: () => run("export"),
      async ports() {
        const status = JSON.parse(await run("local", "status", "--json"));
        return { amqp: new URL(status.url).port, management: new URL(status.management_url).port };
      },
    });

    await Promise.all(pages.slice(1).map((another) => another.close()));
    server.kill();
    await ended;
    if (info.status !== "passed") await writeFile(info.outputPath("serve.log"), await log);
    expect(faults, "errors in the page").toEqual([]);
  },
});

/** Keeps the page's calls of this command from the engine, until the function that it returns is called. */
export async function hold(page: Page, command: string): Promise<() => void> {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(`**/api/${command}`, (route) => released.then(() => route.continue()));
  return release;
}

async function save(solution: string): Promise<void> {
  await writeFile(join(folder(), "solution.toml"), solution);
  await run("import", "solution.toml");
}

function watch(page: Page, faults: string[]): void {
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    // The browser logs each command that the engine refuses. A breach of the content security policy is logged too.
    const isRefusal = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isRefusal) faults.push(message.text());
  });
}
