import { hasBroker } from "../../../api/broker";
import type { Edit, GroupSettings, Topic } from "../../../api/generated";
import { same } from "../drafts/store";

type GroupEdit = Extract<Edit, { type: "add_group" | "set_group" }>;

/** A group that is saved with no broker takes its topics into memory, in the same revision. */
export function withTopics(edit: GroupEdit, topics: Topic[]): Edit {
  if (hasBroker(edit.settings)) return edit;
  const overrides = topics.map(
    ({ name }): Edit => ({
      type: "set_transport",
      topic: name,
      group: edit.name,
      key: "kind",
      value: "memory",
    }),
  );
  return { type: "batch", edits: [edit, ...overrides] };
}

function differing(one: GroupSettings, other: GroupSettings): Array<keyof GroupSettings> {
  return (Object.keys(one) as Array<keyof GroupSettings>).filter((key) => !same(one[key], other[key]));
}

/** Their settings, but for those that were changed here. */
export function merged(base: GroupSettings, mine: GroupSettings, theirs: GroupSettings): GroupSettings {
  return { ...theirs, ...Object.fromEntries(differing(mine, base).map((key) => [key, mine[key]])) };
}

/** What sets these settings apart from the others, a line each. */
export function differences(settings: GroupSettings, other: GroupSettings): string {
  const { servers, tls } = settings;
  const words: Partial<Record<keyof GroupSettings, string>> = {
    servers: servers
      .map(({ host, port, management_port }) => `${host}:${port}:${management_port}`)
      .join(", "),
    tls: tls ? ["on", ...Object.values(tls).filter(Boolean)].join(", ") : "off",
  };
  return differing(settings, other)
    .map((key) => `${key} = ${words[key] ?? settings[key] ?? "none"}`)
    .join("\n");
}
