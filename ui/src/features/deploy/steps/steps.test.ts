import { expect, test } from "vitest";
import type { Listed } from "./filter";
import { type Line, layOut } from "./lines";
import { messagesIn } from "./tally";

function step(name: string, facts: Partial<Listed> = {}): Listed {
  return {
    action: "create",
    kind: "queue",
    name,
    from: null,
    topic: null,
    party: null,
    reason: "",
    risk: "safe",
    blocked: null,
    differences: [],
    messages: null,
    consumers: [],
    drift: false,
    plain: false,
    ...facts,
  };
}

function text(line: Line): string {
  if (line.type === "part") return `# ${line.part.topic ?? line.part.plain}`;
  if (line.type === "party") return `## ${line.party}`;
  return line.type === "step" ? line.step.name : `${line.steps.length} routine`;
}

test("the gravest topic comes first, and no risky step is folded away", () => {
  const steps = [
    step("manifest", { action: "update", kind: "manifest" }),
    step("new", { topic: "Adverts", party: "Reader" }),
    step("replaced", { topic: "Letters", party: "Reader", action: "replace", risk: "disruptive" }),
    step("added", { topic: "Letters", party: "Censor" }),
    step("emptied", { topic: "Parcels", party: "Courier", action: "remove", risk: "destructive" }),
  ];
  expect(layOut(steps, ({ topic }) => topic === "Adverts").map(text)).toEqual([
    ...["# Parcels", "## Courier", "emptied"],
    ...["# Letters", "## Reader", "replaced", "1 routine"],
    ...["# Adverts", "1 routine", "## Reader", "new"],
    ...["# null", "manifest"],
  ]);
});

test("plain objects are grouped by kind, and a deletion is never folded away", () => {
  const steps = [
    step("orders -> new", { plain: true, kind: "binding" }),
    step("new", { plain: true }),
    step("orders", { plain: true, kind: "exchange" }),
    step("old", { plain: true, kind: "policy", action: "remove" }),
    step("designed", { topic: "Zoo" }),
  ];
  expect(layOut(steps, () => false).map(text)).toEqual([
    ...["# policy", "old"],
    ...["# Zoo", "1 routine"],
    ...["# exchange", "1 routine", "# queue", "1 routine", "# binding", "1 routine"],
  ]);
});

test("a queue's messages are counted once, however many steps touch them", () => {
  const steps = [
    step("old", { action: "replace", messages: 5 }),
    step("new", { action: "move", from: "old", messages: 5 }),
    step("policy", { action: "update", kind: "policy", messages: 5 }),
    step("other", { action: "remove", messages: 2 }),
  ];
  expect(messagesIn(steps)).toBe("7 messages");
});

test("an unknown depth is never counted as none", () => {
  const unknown = step("unknown", { action: "replace" });
  expect(messagesIn([unknown])).toBe("an unknown number of messages");
  expect(messagesIn([unknown, step("known", { action: "replace", messages: 3 })])).toBe(
    "at least 3 messages",
  );
});
