// axe's view of a page.

import type { Page } from "@playwright/test";
import axe from "axe-core";

/** Each breach of axe's rules, with its element. Colours are judged once whatever fades in has done so. */
export async function violations(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const ending = document.getAnimations().filter((it) => it.effect.getComputedTiming().endTime < 2000);
    await Promise.allSettled(ending.map((it) => it.finished));
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`));
  });
}
