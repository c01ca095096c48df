import { expect, test } from "vitest";
import { rescale, TALLEST } from "./scale";

const LIST = 32_000_000;

test("the ends of a scaled list are reached pixel by pixel", () => {
  expect([0, 640, TALLEST - 640, TALLEST].map((place) => rescale(place, TALLEST, LIST))).toEqual([
    0,
    640,
    LIST - 640,
    LIST,
  ]);
});

test("the middle of the scroll bar is the middle of the list, and back", () => {
  expect(rescale(TALLEST / 2, TALLEST, LIST)).toBe(LIST / 2);
  expect(rescale(LIST / 2, LIST, TALLEST)).toBe(TALLEST / 2);
});

test("a list that fits is not scaled", () => {
  expect(rescale(123_456, 150_000, 150_000)).toBe(123_456);
});
