import { useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Plain, Solution } from "../../api/generated";

/** What the Design view draws: topics and parties, the solution's exchanges and queues, or the broker's. */
export type Mode = "topics" | "objects" | "broker";

const useModes = create<Record<string, Mode>>()(persist(() => ({}), { name: "harebell.modes" }));

export function showMode(solution: string, mode: Mode): void {
  useModes.setState({ [solution]: mode });
}

export function useMode(solution: Solution, group: string | null): Mode {
  const mode = useModes((modes) => modes[solution.id]) ?? firstMode(solution, group);
  // The first is kept like a chosen one, or an edit could take the view away from under the user.
  useEffect(() => {
    if (!useModes.getState()[solution.id]) showMode(solution.id, mode);
  }, [solution.id, mode]);
  return mode;
}

export function hasObjects({ exchanges, queues, bindings, policies }: Plain): boolean {
  return exchanges.length + queues.length + bindings.length + policies.length > 0;
}

function firstMode({ topics, parties, plain, groups }: Solution, group: string | null): Mode {
  if (topics.length + parties.length > 0) return "topics";
  if (hasObjects(plain)) return "objects";
  const settings = groups.find(({ name }) => name === group)?.settings;
  return settings && !settings.local && settings.servers.length > 0 ? "broker" : "topics";
}
