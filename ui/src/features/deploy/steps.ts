import type { Step } from "../../api/generated";
import { count } from "../../components/format";

export function applicable(steps: Step[]): Step[] {
  return steps.filter(({ blocked }) => blocked === null);
}

/** "3 to create · 1 to update · 2 blocked" */
export function summarise(steps: Step[]): string {
  const tally = new Map<string, number>();
  for (const { action, blocked } of steps.toSorted(
    (a, b) => Number(a.blocked !== null) - Number(b.blocked !== null),
  )) {
    const label = blocked === null ? `to ${action}` : "blocked";
    tally.set(label, (tally.get(label) ?? 0) + 1);
  }
  return [...tally].map(([label, times]) => `${count(times)} ${label}`).join(" · ");
}

/** Each topic's steps in the plan's order, and those of no topic last. */
export function byTopic<S extends Step>(steps: S[]): Array<[string | null, S[]]> {
  const topics = new Map<string | null, S[]>();
  for (const step of steps) {
    const members = topics.get(step.topic) ?? [];
    members.push(step);
    topics.set(step.topic, members);
  }
  return [...topics].toSorted(([a], [b]) => Number(a === null) - Number(b === null));
}
