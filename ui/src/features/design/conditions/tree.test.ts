import { expect, test } from "vitest";
import { BLANK, fitted, isSendable, replace, sendable } from "./tree";

const leaf = (name, value = null) => ({ kind: "leaf", operand: { kind: "header", name }, op: "=", value });
const [a, b, c] = ["a", "b", "c"].map((name) => leaf(name));
const any = (...conditions) => ({ kind: "any", conditions });
const not = (condition) => ({ kind: "not", condition });

test("branches that lose their last row go with it", () => {
  expect(replace(any(a, not(any(b))), [1, 0, 0], [])).toEqual(any(a));
  expect(replace(not(a), [0], [])).toEqual(BLANK);
});

test("several rows join a branch, and get one of their own where only one fits", () => {
  expect(replace(any(a, b), [0], [a, c])).toEqual(any(a, c, b));
  expect(replace(not(a), [0], [a, b])).toEqual(not({ kind: "all", conditions: [a, b] }));
});

test("another operator keeps what was typed", () => {
  const digits = { kind: "text", value: "9007199254740993" };
  expect(fitted(digits, "ordered")).toEqual({ kind: "number", value: "9007199254740993" });
  expect(fitted({ kind: "text", value: "2026-01-01" }, "ordered").kind).toBe("text");
  expect(fitted(fitted(digits, "list"), "any")).toEqual(digits);
  expect(fitted(digits, "nothing")).toBeNull();
});

test.each(["", "-", "1,5", "0x10", "1e999"])(
  "the number %j is held back, and no other row with it",
  (value) => {
    const draft = any(leaf("a", { kind: "number", value }), leaf("b", { kind: "number", value: "-1.5" }));
    expect(isSendable(draft)).toBe(false);
    expect(sendable(draft)).toEqual(any(a, draft.conditions[1]));
  },
);
