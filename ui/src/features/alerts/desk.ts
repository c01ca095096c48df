// What the Alerts view shows for each group. Other views set it, to lead to a rule or a channel.

import { create } from "zustand";
import type { Target } from "../../api/client";

export type Tab = "firing" | "rules" | "mine" | "channels" | "report";

/** The form of a rule or a channel. With no name, of a new one. */
export type Form = { kind: "alert" | "channel"; name?: string; isPrivate?: boolean };

export type Desk = {
  tab: Tab;
  form: Form | null;
  /** Narrows the firing alerts and their history. */
  search: string;
};

const CLEAR: Desk = { tab: "firing", form: null, search: "" };

const useDesks = create<Record<string, Desk>>(() => ({}));

const keyOf = ({ solution, group }: Target): string => `${solution}/${group}`;

export function useDesk(target: Target): Desk {
  return useDesks((desks) => desks[keyOf(target)] ?? CLEAR);
}

export function arrange(target: Target, change: Partial<Desk>): void {
  useDesks.setState((desks) => ({ [keyOf(target)]: { ...(desks[keyOf(target)] ?? CLEAR), ...change } }));
}

export function showFiring(target: Target, search = ""): void {
  arrange(target, { tab: "firing", search });
}

export function showForm(target: Target, form: Form): void {
  arrange(target, { tab: form.isPrivate ? "mine" : form.kind === "alert" ? "rules" : "channels", form });
}
