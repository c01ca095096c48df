import type { Solution, TransportRow } from "../../../api/generated";
import { type TextDraft, useTextDraft } from "../drafts/autosave";
import { named } from "../inspector/lookup";

export const SECTIONS: Array<[TransportRow["section"], string]> = [
  ["general", "General"],
  ["publish", "Publish"],
  ["receive", "Receive"],
  ["limits", "Limits"],
];

/** A property of a topic, in one group or, with null, in all. */
export type Cell = { topic: string; group: string | null; row: TransportRow };

/** The value set at that very place, where "" is none. */
export function useProperty({ topic, group, row: { key, label } }: Cell): TextDraft {
  return useTextDraft(
    {
      element: { kind: "topic", name: topic },
      field: group === null ? key : `${key}.${group}`,
      label: group === null ? label : `${label} in ${group}`,
      group,
      read: (solution) => ownValue(solution, topic, group, key),
    },
    (text) => ({ type: "set_transport", topic, group, key, value: text || null }),
  );
}

export function ownValue(solution: Solution, topic: string, group: string | null, key: string): string {
  const holder =
    group === null
      ? named(solution.topics, topic)
      : named(solution.groups, group)?.overrides.find((override) => override.topic === topic);
  return holder?.transport[key] ?? "";
}

/** What is in effect where nothing is set. */
export function inherited({ group, row }: Cell): string | null {
  return group === null ? row.default : (row.value ?? row.default);
}

export function spoken({ input }: TransportRow, value: string | null): string {
  if (input.kind === "switch") return value === "true" ? "on" : "off";
  return value ?? "no limit";
}
