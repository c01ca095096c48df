import { expect, test } from "vitest";
import { overlaps } from "../diagram/geometry";
import { layOut } from "./layout";

test("groups stand in the order of the flow, also with a link back, and no box covers another", () => {
  const ways = ["Region>Central", "North>Region", "South>Region", "Region>North", "North>Central"];
  const { groups, links } = layOut(
    ways.map((name) => {
      const [from = "", to = ""] = name.split(">");
      return { name, from, to, topics: [], description: null, tls: null };
    }),
  );
  const order = [...groups].sort(([, a], [, b]) => a.x - b.x || a.y - b.y).map(([name]) => name);
  expect(order).toEqual(["North", "South", "Region", "Central"]);
  const boxes = [...groups.values(), ...links.values()];
  expect(boxes).toHaveLength(9);
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
});
