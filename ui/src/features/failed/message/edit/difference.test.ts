import { expect, test } from "vitest";
import { difference, type Line } from "./difference";

const written = ({ kind, number, pieces }: Line): string =>
  `${kind} ${number} ${pieces.map(({ text, isChanged }) => (isChanged ? `[${text}]` : text)).join("")}`.trim();

const numbered = (length: number, word: string): string[] =>
  Array.from({ length }, (_, at) => `${word} ${at + 1}`);

test("a change is shown with the lines around it", () => {
  const lines = numbered(10, "line");
  expect(difference(lines.join("\n"), lines.with(8, "row 9").join("\n")).map(written)).toEqual([
    "gap 5",
    "same 6 line 6",
    "same 7 line 7",
    "same 8 line 8",
    "removed 9 [line] 9",
    "added 9 [row] 9",
    "same 10 line 10",
  ]);
});

test("a changed line end is visible", () => {
  expect(difference("a\r\nb", "a\nb").map(written)).toEqual(["removed 1 a[␍]", "added 1 a", "same 2 b"]);
});

test("a long line is cut to its change, and many changes to the first", () => {
  const side = "x".repeat(1 << 20);
  const [, added] = difference(`${side}a${side}`, `${side}b${side}`).map(written);
  expect(added).toMatch(/^added 1 x+ … x+\[b\]x+ … x+$/);
  const all = difference(numbered(20_000, "a").join("\n"), numbered(20_000, "b").join("\n"));
  expect(all.at(-1)).toMatchObject({ kind: "rest", number: 40_000 - all.length + 1 });
});
