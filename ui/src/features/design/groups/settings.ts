import type { GroupSettings } from "../../../api/generated";
import { same } from "../drafts/store";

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
