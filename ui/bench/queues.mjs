// Frame times in Chromium while the grid of queues scrolls and polls arrive: `node bench/queues.mjs URL`.
// URL is what a running `harebell serve` has printed. It holds one solution, whose first group has the queues.

import { leap, scroll, sortBy } from "./probes.mjs";
import { launch, line, summary } from "./rig.mjs";

const [url] = process.argv.slice(2);
if (!url) {
  console.error("Give the address that `harebell serve` printed, whose group has many queues.");
  process.exit(2);
}

const browser = await launch();
try {
  await measure(await browser.newPage({ viewport: { width: 1400, height: 900 } }));
} finally {
  await browser.close();
}

async function measure(page) {
  await page.goto(url);
  await page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: "Monitor" }).click();
  await page.getByRole("radiogroup", { name: "Part of Monitor" }).getByText("Queues").click();
  await page.locator(".grid-row").first().waitFor({ timeout: 120_000 });
  const total = Number(await page.getByRole("grid").getAttribute("aria-rowcount")) - 1;
  line(
    "Median / 95th percentile, ms",
    `${total.toLocaleString("en")} queues`,
    "Longest frame, ms",
    "Polls meanwhile",
  );

  let polls = 0;
  page.on("requestfinished", (request) => {
    if (request.url().endsWith("/api/queues.list")) polls++;
  });
  async function frames(name, pixels) {
    polls = 0;
    const { times } = await page.evaluate(scroll, pixels);
    line(name, summary(times), Math.max(...times).toFixed(1), `${polls}`);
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

  const sorts = [];
  for (let count = 0; count < 20; count++)
    sorts.push(await page.evaluate(sortBy, count % 2 ? "Queue" : "Ready"));
  line("Sort by a heading", summary(sorts));
}
