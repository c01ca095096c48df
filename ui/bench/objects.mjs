// From importing RabbitMQ definitions to their picture, in Chromium: `node bench/objects.mjs FILE...`.
// Prints the milliseconds as JSON, a list for each round with a time for each file.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pan, picture } from "./probes.mjs";
import { launch, serving, summary } from "./rig.mjs";

const ROUNDS = 5;

const texts = await Promise.all(process.argv.slice(2).map((file) => readFile(file, "utf8")));
if (texts.length === 0) {
  console.error("Name the definitions to measure: node bench/objects.mjs FILE...");
  process.exit(2);
}
const largest = texts.reduce((a, b) => (b.length > a.length ? b : a));

const browser = await launch();
try {
  for (const text of texts) await imported(text, text === largest ? reportPanning : undefined);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const times = [];
    for (const text of texts) times.push(await imported(text));
    rounds.push(times);
  }
  console.log(JSON.stringify(rounds));
} finally {
  await browser.close();
}

/** The page is open beforehand, as the time that it takes to load would flatter the ratio of two sizes. */
async function imported(text, afterwards) {
  const folder = await mkdtemp(join(tmpdir(), "harebell-bench-"));
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  try {
    return await serving({ ...process.env, HAREBELL_DATA_DIR: folder }, async (url, call) => {
      await call("solution.import", { text: 'format = 1\nname = "Estate"\n' });
      // The page would start this group's broker.
      await call("design.edit", { edit: { type: "remove", element: { kind: "group", name: "Local" } } });
      await page.goto(url);
      await page.getByRole("radiogroup", { name: "What to draw" }).getByText("Objects").click();
      await page.getByText("No exchanges or queues yet").waitFor();

      const began = performance.now();
      await Promise.all([page.evaluate(picture), call("solution.import", { text, name: "Estate" })]);
      const took = performance.now() - began;
      await afterwards?.(page);
      await page.close();
      return Math.round(took * 10) / 10;
    });
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function reportPanning(page) {
  const fitted = await page.evaluate(pan, 200);
  await page.locator(".canvas").press("1");
  const near = await page.evaluate(pan, 400);
  console.error(`Frame, panning fitted, median / 95th percentile: ${summary(fitted)} ms`);
  console.error(`Frame, panning at 100%, median / 95th percentile: ${summary(near)} ms`);
}
