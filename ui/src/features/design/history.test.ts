import { expect, test } from "vitest";
import { edited, travelled, usable } from "./history";

const twoEdits = edited(edited(usable(undefined, 1), { revision: 2, summary: "A" }), {
  revision: 3,
  summary: "B",
});

test("undoing twice goes further back, though each undo is a new revision", () => {
  expect(twoEdits.undo.at(-1)).toEqual({ revision: 2, summary: "B" });
  const once = travelled(twoEdits, "undo", 4);
  expect(once.undo.at(-1)).toEqual({ revision: 1, summary: "A" });
  expect(once.redo).toEqual([{ revision: 3, summary: "B" }]);
});

test("a redo can be undone again, and a new edit ends redoing", () => {
  const undone = travelled(twoEdits, "undo", 4);
  expect(travelled(undone, "redo", 5).undo.at(-1)).toEqual({ revision: 4, summary: "B" });
  expect(edited(undone, { revision: 5, summary: "C" }).redo).toEqual([]);
});

test("an edit that changed nothing is not a step", () => {
  expect(edited(twoEdits, { revision: 3, summary: "B" })).toBe(twoEdits);
});

test("undo never reaches past a change that was saved elsewhere", () => {
  expect(usable(twoEdits, 3).undo).toHaveLength(2);
  expect(usable(twoEdits, 4).undo).toEqual([]);
});
