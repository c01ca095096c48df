import { expect, test } from "vitest";
import { overlaps } from "./geometry";
import { place } from "./placement";

const topics = (...names) => ({
  topics: names.map(([name, was = null]) => ({ name, was, subtopics: [] })),
  parties: [],
});
const at = ({ boxes }, name) => boxes.filter((box) => box.name === name).map(({ x, y }) => ({ x, y }))[0];
const [HERE, THERE] = [
  { x: 900, y: 40 },
  { x: -300, y: 500 },
];

test("a renamed card keeps its place, not that of a deleted namesake", () => {
  const placement = place(topics(["B", "A"]), [], { "topic:A": HERE, "topic:B": THERE });
  expect(at(placement, "B")).toEqual(HERE);
  expect(placement.inherited).toEqual({ "topic:B": HERE });
  expect(placement.pin({ "topic:B": THERE })).toEqual({ "topic:A": THERE, "topic:B": THERE });
});

test("a former name that is in use again belongs to its new holder", () => {
  const placement = place(topics(["B", "A"], ["A"]), [], { "topic:A": HERE, "topic:B": THERE });
  expect([at(placement, "A"), at(placement, "B")]).toEqual([HERE, THERE]);
});

test("new cards find gaps among those that were placed", () => {
  const { boxes } = place(topics(["A"], ["B"], ["C"], ["D"]), [], {
    "topic:A": { x: 900, y: 100 },
    "topic:B": HERE,
  });
  expect(boxes.map(({ x }) => x)).toEqual([900, 900, 900, 900]);
  for (const box of boxes) expect(boxes.filter((other) => overlaps(box, other))).toEqual([box]);
});
