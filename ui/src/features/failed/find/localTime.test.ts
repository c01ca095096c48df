import { expect, test } from "vitest";
import { parseTime, timeText } from "./localTime";

test("a time is read in the local zone, and written back the same", () => {
  expect(parseTime("2026-03-04")).toBe(new Date(2026, 2, 4).getTime());
  for (const text of ["2026-07-04 09:30", "2026-12-04 23:00:05", ""])
    expect(timeText(parseTime(text))).toBe(text);
});

test("a day that does not exist is no time", () => {
  for (const text of ["2026-02-30", "2026-01-01 25:00", "yesterday"]) expect(parseTime(text)).toBeNaN();
});
