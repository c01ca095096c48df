import { expect, test } from "vitest";
import { sortRows, tabulate } from "./columns";
import { NO_ROWS, pick } from "./selection";
import { assignSlots, NO_SLOTS } from "./slots";

const columns = [
  { id: "name", title: "Queue", value: (row) => row.name },
  { id: "ready", title: "Ready", value: (row) => row.ready },
];
const rows = [
  { name: "q10", ready: 0 },
  { name: "q2", ready: null },
  { name: "q1", ready: 7 },
];
const sorted = (column, descending) => sortRows(rows, columns, { column, descending }).map((row) => row.name);

test("unknown values sort last in both directions", () => {
  expect(sorted("ready", false)).toEqual(["q10", "q1", "q2"]);
  expect(sorted("ready", true)).toEqual(["q1", "q10", "q2"]);
});

test("numbers within names sort by value", () => {
  expect(sorted("name", false)).toEqual(["q1", "q2", "q10"]);
});

test("names that come and go between sorts find their places, and equal ones keep their order", () => {
  const names = (...all) =>
    sortRows(
      all.map((name) => ({ name })),
      columns,
      { column: "name", descending: false },
    ).map((row) => row.name);
  expect(names("q9", "q1", "q5")).toEqual(["q1", "q5", "q9"]);
  expect(names("q9", null, "q3", "q01", "", "q1")).toEqual(["", "q01", "q1", "q3", "q9", null]);
  expect(names("q1", "q9", "q01")).toEqual(["q1", "q01", "q9"]);
});

test("rows keep their elements in a scroll, and elements keep their places in a leap", () => {
  const scrolled = assignSlots(assignSlots(NO_SLOTS, ["a", "b", "c"]), ["b", "c", "d"]);
  expect(Object.fromEntries(scrolled.of)).toEqual({ b: 1, c: 2, d: 3 });
  expect(Object.fromEntries(assignSlots(scrolled, ["d", "x", "y", "z"]).of)).toEqual({
    d: 1,
    x: 2,
    y: 3,
    z: 4,
  });
});

test("copied text stays in its cell and is not a formula", () => {
  const odd = [
    { name: "=1+1", ready: null },
    { name: "a\tb\nc", ready: 3 },
  ];
  expect(tabulate(odd, columns)).toBe("Queue\tReady\n'=1+1\t\na b c\t3");
});

test("a range runs from the anchor in the present order", () => {
  const anchored = pick(NO_ROWS, ["a", "b", "c", "d"], "b", "only");
  expect([...pick(anchored, ["d", "c", "b", "a"], "d", "extend").keys]).toEqual(["d", "c", "b"]);
});

test("a range whose anchor has gone is the one row", () => {
  const anchored = pick(NO_ROWS, ["a", "b", "c"], "a", "only");
  expect([...pick(anchored, ["b", "c"], "c", "extend").keys]).toEqual(["c"]);
});

test("toggling adds and takes away", () => {
  const order = ["a", "b", "c"];
  const both = pick(pick(NO_ROWS, order, "a", "only"), order, "c", "toggle");
  expect([...pick(both, order, "a", "toggle").keys]).toEqual(["c"]);
});
