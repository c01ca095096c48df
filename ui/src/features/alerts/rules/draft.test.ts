import { expect, test } from "vitest";
import type { Measure } from "../../../api/generated";
import { draftOf, proposedName, sown, trialOf } from "./draft";

const DISK: Measure = { source: "node", metric: "disk", unit: "bytes", label: "Free disk", help: "" };
const READY: Measure = { source: "queue", metric: "ready", unit: "count", label: "Ready", help: "" };

test("a threshold is shown without rounding", () => {
  const { rule } = trialOf(sown({ source: "node" }, DISK), "Disk", "bytes");
  const shown = (below: number): string => draftOf({ ...rule, below }, "bytes").threshold;
  expect([2 ** 31, 5e8, 1234567].map(shown)).toEqual(["2 GiB", "500 MB", "1234567"]);
});

test("a proposed name is valid and free, whatever the broker calls the entity", () => {
  const name = (entity: string, ...taken: string[]): string =>
    proposedName(sown({ source: "queue", entity }, READY), READY, taken);
  expect(name("_orders.<b>eu</b>")).toBe("orders b eu b ready");
  expect(name("orders", "orders ready")).toBe("orders ready 2");
  expect(name("...")).toBe("Queue ready");
  expect(new TextEncoder().encode(name("𠀀".repeat(63))).length).toBeLessThan(255);
});
