import { expect, test } from "vitest";
import { period, ticks } from "./axis";

const at = (day, hour, minute = 0) => new Date(new Date().getFullYear(), 0, day, hour, minute).getTime();
const labels = (from, to, most) => ticks(from, to, most).map(({ label }) => label);

test("ticks fall on round local times, and midnight is named by its day", () => {
  expect(labels(at(5, 9, 7), at(5, 10, 2), 4)).toEqual(["09:15", "09:30", "09:45", "10:00"]);
  expect(labels(at(5, 17), at(6, 13), 4)).toEqual(["18:00", "6 Jan", "06:00", "12:00"]);
});

test("a period names its last day only when that is another", () => {
  expect(period(at(5, 9), at(5, 9, 15))).toBe("5 Jan 09:00 – 09:15");
  expect(period(at(5, 23), at(6, 1))).toBe("5 Jan 23:00 – 6 Jan 01:00");
});
