// Frame times in Chromium while the list of failed messages scrolls: `HAREBELL_DATA_DIR=FOLDER node bench/scroll.mjs`.
// The folder holds one solution, whose first group has the messages.

import { leap, scroll } from "./probes.mjs";
import { launch, line, serving, summary } from "./rig.mjs";

if (!process.env.HAREBELL_DATA_DIR) {
  console.error("Name a data folder with many failed messages in HAREBELL_DATA_DIR.");
  process.exit(2);
}

const browser = await launch();
try {
  await serving(process.env, measure);
} finally {
  await browser.close();
}

async function measure(url) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.goto(url);
  await page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: "Failed" }).click();
  await page.locator(".grid-row").first().waitFor();
  await page.locator(".chart").waitFor();
  const total = Number(await page.getByRole("grid").getAttribute("aria-rowcount")) - 1;
  line("Median / 95th percentile, ms", `${total.toLocaleString("en")} messages`, "Frames with unread rows");

  async function frames(name, pixels) {
    const { times, unread } = await page.evaluate(scroll, pixels);
    line(name, summary(times), `${unread} of ${times.length}`);
  }

  // A brisk turn of the wheel: 90 rows a second.
  await frames("Frame, wheel at the top", 48);
  await page.evaluate(leap, 0.5);
  await frames("Frame, wheel in the middle", 48);
  await page.evaluate(leap, 0);
  await frames(
    "Frame, dragging the bar",
    await page.locator(".grid").evaluate((grid) => grid.scrollHeight / 300),
  );

  const leaps = [];
  for (let count = 1; count <= 20; count++) leaps.push(await page.evaluate(leap, (count * 0.618) % 1));
  line("Leap to rows in sight", summary(leaps));
}
