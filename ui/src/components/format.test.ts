import { expect, test } from "vitest";
import { age, bytes, count, rate, UNKNOWN } from "./format";

test("unknown is a dash, and zero is a number", () => {
  expect([count(null), rate(null), bytes(null)]).toEqual([UNKNOWN, UNKNOWN, UNKNOWN]);
  expect([count(0), rate(0), bytes(0)]).toEqual(["0", "0.0/s", "0 B"]);
});

test("sizes and rates keep only the digits that matter", () => {
  expect([1023, 1536, 55_000_000].map(bytes)).toEqual(["1,023 B", "1.5 KiB", "52 MiB"]);
  expect([0.25, 12_345.6].map(rate)).toEqual(["0.3/s", "12,346/s"]);
});

test("a time from a clock that runs ahead has no negative age", () => {
  expect(age(5000, 0)).toBe("0 s ago");
  expect(age(0, 150_000)).toBe("2 min ago");
});
