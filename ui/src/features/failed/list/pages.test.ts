import { expect, test } from "vitest";
import { indexOf, PAGE, Pages, rowAt } from "./pages";

/** Message `n` failed at time `n`, and the newest comes first. */
function listOf(total) {
  const engine = { total, offsets: [], error: null };
  const pages = new Pages(async ({ offset, limit, until = Infinity }) => {
    engine.offsets.push(offset);
    if (engine.error) throw engine.error;
    const total = Math.min(engine.total, until - 1);
    const length = Math.max(0, Math.min(limit, total - offset));
    const ids = Array.from({ length }, (_, n) => total - offset - n);
    return { total, messages: ids.map((id) => ({ id, failed_at: id })) };
  }, true);
  return { engine, pages };
}

test("a drag reads where it ends, and few pages are kept", async () => {
  const { engine, pages } = listOf(1_000_000);
  await pages.reread();
  await Promise.all([100_000, 200_000, 300_000, 400_000].map((row) => pages.show(row, row + 40)));
  expect(engine.offsets).toEqual([0, 100_000 - PAGE, 400_000 - PAGE]);
  expect(rowAt(pages.listing, 400_000).id).toBe(600_000);

  for (let row = 400_000; row < 410_000; row += 50) await pages.show(row, row + 40);
  expect(pages.listing.pages.size).toBeLessThan(10);
});

test("a held list keeps its rows in place until it is let go", async () => {
  const { engine, pages } = listOf(1000);
  await pages.reread();
  pages.hold(true);
  await pages.reread();
  expect(pages.listing.until).toBeUndefined();

  engine.total = 1030;
  await pages.reread();
  expect([pages.listing.total, indexOf(pages.listing, 1000)]).toEqual([1000, 0]);
  expect((await pages.between(900, 901)).map(({ id }) => id)).toEqual([100, 99]);

  pages.hold(false);
  await pages.show(0, 40);
  expect([pages.listing.total, indexOf(pages.listing, 1000)]).toEqual([1030, 30]);
});

test("an error keeps the rows, and goes with the next good answer", async () => {
  const { engine, pages } = listOf(5);
  await pages.reread();
  engine.error = { message: "The disk is gone" };
  await pages.reread();
  expect(pages.listing).toMatchObject({ total: 5, error: engine.error });
  engine.error = null;
  await pages.reread();
  expect(pages.listing.error).toBeUndefined();
});
