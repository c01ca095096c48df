import { expect, test } from "vitest";
import { age, bytes, count, figure, lapse, rate, UNKNOWN } from "./format";

test("unknown is a dash, and zero is a number", () => {
  expect([count(null), rate(null), bytes(null)]).toEqual([UNKNOWN, UNKNOWN, UNKNOWN]);
  expect([count(0), rate(0), bytes(0)]).toEqual(["0", "0.0/s", "0 B"]);
});

test("sizes and rates keep only the digits that matter", () => {
  expect([1023, 1536, 55_000_000].map(bytes)).toEqual(["1,023 B", "1.5 KiB", "52 MiB"]);
  expect([0.25, 12_345.6].map(rate)).toEqual(["0.3/s", "12,346/s"]);
});

test("a metric is shown in its unit", () => {
  expect([figure(2.25, "count"), figure(1234.4, "count"), figure(99.6, "percent")]).toEqual([
    "2.3",
    "1,234",
    "100%",
  ]);
  expect([figure(-250.4, "rate"), figure(-0.01, "rate"), figure(1, "flag")]).toEqual([
    "-250/s",
    "0.0/s",
    "yes",
  ]);
  expect(figure(null, "flag")).toBe(UNKNOWN);
});

test("a length of time keeps its two largest units", () => {
  expect([0, 59.6, 3725, 86_700].map(lapse)).toEqual(["0 s", "1 min", "1 h 2 min", "1 d"]);
});

test("a time from a clock that runs ahead has no negative age", () => {
  expect(age(5000, 0)).toBe("0 s ago");
  expect(age(0, 150_000)).toBe("2 min ago");
});
