// Frame times of the designer in Chromium, for a solution file and for the example shop: `npm run bench -- FILE`.

import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pan, watchKeys } from "./probes.mjs";
import { launch, line, PROGRAM, ROOT, serving, summary } from "./rig.mjs";

const file = process.argv[2];
if (!file) {
  console.error("Name the solution file to measure: npm run bench -- FILE");
  process.exit(2);
}

const browser = await launch();
try {
  const shop = await served(join(ROOT, "examples/shop.toml"));
  const given = await served(resolve(process.env.INIT_CWD ?? ".", file));
  line("Median / 95th percentile, ms", shop.size, given.size);
  for (const name of Object.keys(shop.times))
    line(name, summary(shop.times[name]), summary(given.times[name]));
} finally {
  await browser.close();
}

async function served(solutionFile) {
  const folder = await mkdtemp(join(tmpdir(), "harebell-bench-"));
  const env = { ...process.env, HAREBELL_DATA_DIR: folder };
  try {
    execFileSync(PROGRAM, ["import", solutionFile], { env, maxBuffer: 64 << 20, stdio: "pipe" });
    return await serving(env, async (url, call) => {
      // The page would connect to one of the file's groups.
      const { solution } = await call("design.get", {});
      for (const { name } of solution.groups) {
        await call("design.edit", { edit: { type: "remove", element: { kind: "group", name } } });
      }
      const size = `${solution.topics.length} topics, ${solution.parties.length} parties`;
      return { size, times: await measure(url, solution) };
    });
  } finally {
    await rm(folder, { recursive: true });
  }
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
