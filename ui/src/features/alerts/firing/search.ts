import type { Activation } from "../../../api/generated";

/** Those that have every word of the search. */
export function found(alerts: Activation[], search: string): Activation[] {
  const words = search.toLowerCase().split(" ");
  return alerts.filter(({ severity, rule, entity, condition, cause }) => {
    const text = [severity, rule, entity, condition, cause].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
