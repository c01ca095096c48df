// Frame times of the designer in Chromium, for a solution file and for the example shop: `npm run bench -- FILE`.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { pan, watchKeys } from "./probes.mjs";

const ROOT = join(import.meta.dirname, "../..");
const PROGRAM = resolve(process.env.HAREBELL_BIN ?? join(ROOT, "target/debug/harebell"));
const file = process.argv[2];
if (!file) {
  console.error("Name the solution file to measure: npm run bench -- FILE");
  process.exit(2);
}

const browser = await chromium.launch({
  executablePath:
    process.env.HAREBELL_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
try {
  const shop = await served(join(ROOT, "examples/shop.toml"));
  const given = await served(resolve(process.env.INIT_CWD ?? ".", file));
  const line = (...cells) =>
    console.log(
      cells
        .map((cell) => cell.padEnd(30))
        .join("")
        .trimEnd(),
    );
  line("Median / 95th percentile, ms", shop.size, given.size);
  for (const name of Object.keys(shop.times))
    line(name, summary(shop.times[name]), summary(given.times[name]));
} finally {
  await browser.close();
}

async function served(solutionFile) {
  const folder = await mkdtemp(join(tmpdir(), "harebell-bench-"));
  const env = { ...process.env, HAREBELL_DATA_DIR: folder };
  let server;
  try {
    execFileSync(PROGRAM, ["import", solutionFile], { env, maxBuffer: 64 << 20, stdio: "pipe" });
    server = spawn(PROGRAM, ["serve", "--json", "--listen", "127.0.0.1:0"], {
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const { url, token } = await announcement(server);
    const call = async (command, request) => {
      const headers = { Authorization: `Bearer ${token}` };
      const response = await fetch(new URL(`/api/${command}`, url), {
        method: "POST",
        headers,
        body: JSON.stringify(request),
      });
      if (!response.ok) throw new Error(`${command}: ${await response.text()}`);
      return response.json();
    };

    // The page would connect to one of the file's groups.
    const { solution } = await call("design.get", {});
    for (const { name } of solution.groups) {
      await call("design.edit", { edit: { type: "remove", element: { kind: "group", name } } });
    }
    const size = `${solution.topics.length} topics, ${solution.parties.length} parties`;
    return { size, times: await measure(url, solution) };
  } finally {
    if (server?.kill()) await once(server, "exit");
    await rm(folder, { recursive: true });
  }
}

async function announcement(server) {
  let text = "";
  for await (const line of createInterface(server.stdout)) {
    text += line;
    if (text.endsWith("}")) return JSON.parse(text);
  }
  throw new Error("harebell serve ended before it printed its address");
}

async function measure(url, { topics }) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const { name } = topics[Math.floor(topics.length / 2)];
  const search = page.getByLabel("Search the design");
  const times = {};

  async function typing(box, text) {
    await box.focus();
    await page.evaluate(watchKeys);
    const keys = [...text, ...Array(text.length).fill("Backspace")];
    for (let count = 0; count < 60; count++)
      await page.keyboard.press(keys[count % keys.length], { delay: 80 });
    return page.evaluate(() => window.keyTimes);
  }

  await page.goto(url);
  await page.locator(".card, .painting").first().waitFor();
  times["Frame, panning fitted"] = await page.evaluate(pan, 200);
  await page.keyboard.press("0");
  times["Key to paint, search"] = await typing(search, name);

  await search.fill(name);
  await search.press("Enter");
  await page.locator(".card[data-chosen]").waitFor();
  await page.keyboard.press("1");
  times["Key to paint, inspector"] = await typing(page.getByLabel("Description"), "What it is for");
  times["Frame, panning at 100%"] = await page.evaluate(pan, 400);
  await page.close();
  return times;
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return [0.5, 0.95].map((part) => sorted[Math.floor(sorted.length * part)].toFixed(1)).join(" / ");
}
