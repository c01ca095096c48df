import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { exactLineEnds, textOf } from "./bodyText";

const open = (doc) => EditorState.create({ doc, extensions: exactLineEnds(doc) });

test.each(["a\r\nb\r\n", "a\nb", "a\r\nb\nc\r", '\ufeff{"n": 12345678901234567890.10}'])(
  "an edit leaves the rest of %j as it was",
  (body) => {
    expect(textOf(open(body).update({ changes: { from: 0, insert: "x" } }).state)).toBe(`x${body}`);
  },
);

test("a new line ends like the others", () => {
  expect(open("a\r\nb").lineBreak).toBe("\r\n");
  expect(open("a\nb").lineBreak).toBe("\n");
});
