import { useEffect, useLayoutEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Plain, Solution } from "../../api/generated";
import { usePanes } from "./desk";

/** What the Design view draws: topics and parties, links, the solution's exchanges and queues, or the broker's. */
export type Mode = "topics" | "links" | "objects" | "broker";

const useModes = create<Record<string, Mode>>()(persist(() => ({}), { name: "harebell.modes" }));

/** Each mode has a switch and an outline of its own, and the arrow keys must go on working in the new one. */
let refocus: string | undefined;

export function showMode(solution: string, mode: Mode): void {
  if (useModes.getState()[solution] === mode) return;
  const within = (selector: string): boolean => Boolean(document.activeElement?.closest(selector));
  refocus = within(".outline") ? ".outline" : within(".design-modes") ? ".design-modes :checked" : undefined;
  if (refocus === ".outline")
    usePanes.setState(isOfObjects(mode) ? { objectOutline: true } : { outline: true });
  useModes.setState({ [solution]: mode });
}

export function useMode(solution: Solution, group: string | null): Mode {
  const mode = useModes((modes) => modes[solution.id]) ?? firstMode(solution, group);
  // The first is kept like a chosen one, or an edit could take the view away from under the user.
  useEffect(() => {
    if (!useModes.getState()[solution.id]) showMode(solution.id, mode);
  }, [solution.id, mode]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is due whenever the mode is another
  useLayoutEffect(() => {
    if (refocus) document.querySelector<HTMLElement>(refocus)?.focus();
    refocus = undefined;
  }, [mode]);
  return mode;
}

export function isOfObjects(mode: Mode): boolean {
  return mode === "objects" || mode === "broker";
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
