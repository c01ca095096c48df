import { expect, test } from "vitest";
import { overlaps } from "../../diagram/geometry";
import { keysOf } from "../../diagram/layoutKeys";
import { neighbourhood, place } from "./placement";

/** Queues in one column of the grid, and links between their places. */
const graph = (size, ...links) => ({
  nodes: Array.from({ length: size }, (_, row) => ({ kind: "queue", name: `q${row}`, column: 0, row })),
  links: links.map(([from, to]) => ({ from, to })),
});

test.each([3, 300])("%i new cards cover neither a moved one nor each other", (added) => {
  const positions = place(graph(2), {}).pin({ "queue:q1": { x: 10, y: 170 } });
  const { boxes } = place(graph(2 + added, [0, 2]), positions);
  expect(boxes[1]).toMatchObject({ x: 10, y: 170 });
  expect(boxes.filter((box) => boxes.some((other) => other !== box && overlaps(box, other)))).toEqual([]);
});

test("the positions of objects are none of the topic diagram's", () => {
  const positions = { ...place(graph(1), {}).pin({}), "topic:object:q0": { x: 0, y: 0 } };
  expect(keysOf(positions, "topics")).toEqual(["topic:object:q0"]);
  expect(keysOf(positions, "objects")).toEqual(["object:queue:q0"]);
});

test("a neighbourhood follows routes both ways, ends in a cycle, and leaves out siblings", () => {
  const boxes = neighbourhood(graph(6, [0, 1], [0, 5], [1, 2], [2, 3], [3, 4], [4, 3]), 1);
  expect([0, 1, 2, 3, 4, 5].map((place) => boxes[place] && Math.sign(boxes[place].x))).toEqual([
    -1,
    0,
    1,
    1,
    1,
    undefined,
  ]);
});
