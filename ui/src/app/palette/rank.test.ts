import { expect, test } from "vitest";
import { rank } from "./rank";

const items = ["Reorders", "Orders copy", "Orders", "Stock"].map((title) => ({ title, section: "Topics" }));
const found = (query) => rank(items, query).map(({ title }) => title);

test("the exact name comes first, then names that begin so", () => {
  expect(found("orders")).toEqual(["Orders", "Orders copy", "Reorders"]);
});

test("words match in any order, and in the section's name", () => {
  expect(found("copy topic ord")).toEqual(["Orders copy"]);
  expect(found("(")).toEqual([]);
});
