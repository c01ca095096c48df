import type { Action, ObjectKind, Step } from "../../../api/generated";
import { count, counted } from "../../../components/format";

export const ACTIONS: Action[] = ["create", "update", "replace", "move", "remove"];

export function applicable(steps: Step[]): Step[] {
  return steps.filter(({ blocked }) => blocked === null);
}

/** "3 to create · 1 to update · 2 blocked" */
export function summarise(steps: Step[]): string {
  const ready = applicable(steps);
  const parts: Array<[number, string]> = [
    ...ACTIONS.map((it): [number, string] => [
      ready.filter(({ action }) => action === it).length,
      `to ${it}`,
    ]),
    [steps.length - ready.length, "blocked"],
  ];
  return parts.flatMap(([times, label]) => (times > 0 ? `${count(times)} ${label}` : [])).join(" · ");
}

const KINDS: Record<ObjectKind, [string, string]> = {
  queue: ["queue", "queues"],
  exchange: ["exchange", "exchanges"],
  policy: ["policy", "policies"],
  binding: ["binding", "bindings"],
  shovel: ["shovel", "shovels"],
  manifest: ["manifest", "manifests"],
};

/** "4 queues, 1 policy, 6 bindings" */
export function objects(steps: Step[]): string {
  return Object.entries(KINDS)
    .flatMap(([kind, names]) => {
      const times = new Set(steps.filter((step) => step.kind === kind).map(({ name }) => name)).size;
      return times > 0 ? counted(times, ...names) : [];
    })
    .join(", ");
}

export function byAction(steps: Step[]): Array<[Action, Step[]]> {
  return ACTIONS.map((it): [Action, Step[]] => [it, steps.filter(({ action }) => action === it)]).filter(
    ([, members]) => members.length > 0,
  );
}

/** Steps of a policy or a binding count the same messages again, so only those of queues can be added up. */
export function messagesIn(steps: Step[]): string {
  const depths = queuesOf(steps).map(({ messages }) => messages);
  const known = depths.reduce<number>((sum, depth) => sum + (depth ?? 0), 0);
  if (!depths.includes(null)) return counted(known, "message");
  return known > 0 ? `at least ${counted(known, "message")}` : "an unknown number of messages";
}

/** The first step of each queue whose messages are at stake. An interrupted replacement may be followed by another. */
export function queuesOf(steps: Step[]): Step[] {
  const byQueue = steps.filter(touchesMessages).map((step): [string, Step] => [step.from ?? step.name, step]);
  return [...new Map(byQueue.toReversed()).values()];
}

export function touchesMessages({ kind, action }: Step): boolean {
  return kind === "queue" && action !== "create";
}

/** The broker sends these to the queue's own dead-letter exchange, and not to Failed messages. */
export function deadLetters({ plain, kind, risk }: Step): boolean {
  return plain && kind === "policy" && risk === "destructive";
}

/** Not unique: one plan may write a policy twice. */
export function likeness({ action, kind, name, blocked, risk }: Step): string {
  return `${action} ${kind} ${name} ${blocked === null} ${risk}`;
}
