import { expect, test } from "vitest";
import type { Line } from "../../api/generated";
import { inWords, levelLabel, levels, specks } from "./lines";

test("a point with no neighbour is marked, at either end too", () => {
  expect(specks([0, null, 1, 2, null, null, 3, null, 4], 2)).toEqual([0, 6, 8]);
  expect(specks([null, 1, 2, null, 1, 2, 3], 3)).toEqual([1, 2]);
});

test("an axis starts at 0 and has round steps of its unit", () => {
  expect(levels(3, 870, "count")).toEqual([0, 250, 500, 750, 1000]);
  expect(levels(0, 2, "count")).toEqual([0, 1, 2]);
  expect(levels(-12, 4, "rate")).toEqual([-15, -10, -5, 0, 5]);
  expect(levels(1, 3, "percent")).toEqual([0, 25, 50, 75, 100]);
  expect(levels(0, 1500, "bytes").map((it) => levelLabel(it, "bytes"))).toEqual([
    "0 B",
    "512 B",
    "1.0 KiB",
    "1.5 KiB",
  ]);
});

test("a line that stays at 0 still has an axis", () => {
  expect(levels(0, 0, "count")).toEqual([0, 1]);
  expect(levels(0, 0, "rate")).toEqual([0, 0.5, 1]);
  expect(levels(0, 0, "bytes")).toEqual([0, 1]);
});

test("the words tell of gaps, but not of the time before the first value", () => {
  const line = (values: Line["values"]): Line => ({
    source: "queue",
    metric: "ready",
    unit: "count",
    label: "Ready",
    help: "",
    values,
  });
  expect(inWords(line([null, 5, 2]))).toBe("Ready: last 2, lowest 2, highest 5.");
  expect(inWords(line([5, null, 2]))).toBe("Ready: last 2, lowest 2, highest 5, with gaps.");
  expect(inWords(line([null]))).toBe("Ready: nothing recorded.");
});
