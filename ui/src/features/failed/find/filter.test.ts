import { expect, test } from "vitest";
import { chipsOf, isNarrowed, plain, without } from "./filter";

test("a saved filter and a typed one that mean the same are spelt the same", () => {
  const saved = { party: "Billing", anywhere: false, resolved: true, duplicates: false };
  const typed = { status: "resolved", search: " ", anywhere: true, party: "Billing" };
  expect(JSON.stringify(plain(saved))).toBe(JSON.stringify(plain(typed)));
});

test("an empty facet is a condition, and a tab is not", () => {
  expect(chipsOf(plain({ queue: "" }))).toEqual([{ label: "Queue", text: "Not known", keys: ["queue"] }]);
  expect(isNarrowed({ status: "discarded" })).toBe(false);
});

test("removing every chip leaves the search", () => {
  const filter = { search: "x", anywhere: true, since: 0, until: 9, status: "unknown", json_path: "$.a" };
  expect(without(filter, ...chipsOf(filter).flatMap(({ keys }) => keys))).toEqual({ search: "x" });
});
