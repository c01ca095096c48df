import { expect, test } from "vitest";
import { base, edited, travelled, usable } from "./history";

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

test("a move is a step that restores no revision", () => {
  const moved = edited(twoEdits, { revision: 3, summary: "Move" }, { "topic:A": null });
  expect(moved.undo.at(-1)).toEqual({ summary: "Move", moves: { "topic:A": null } });
  const back = { "topic:A": { x: 1, y: 2 } };
  expect(travelled(moved, "undo", 3, back).redo).toEqual([{ summary: "Move", moves: back }]);
});

test("a form goes stale only when someone else has saved", () => {
  expect(base(twoEdits, 1)).toBe(3);
  expect(base(usable(twoEdits, 4), 3)).toBe(3);
});
