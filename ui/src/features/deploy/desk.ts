// What the Deploy view shows for each group. It outlives the view, as a deployment does.

import { create } from "zustand";
import { deploymentSlot, type PlanChoice } from "../../api/broker";
import type { Target } from "../../api/client";
import type { PlanView } from "../../api/generated";
import { dismissJob } from "../../api/jobs";
import { NO_FILTER, type StepFilter } from "./steps/filter";

export type Tab = "plan" | "history" | "groups";

export type Desk = {
  tab: Tab;
  choice: PlanChoice;
  /** The group whose revision is being promoted. */
  source: string | null;
  filter: StepFilter;
  /** The plan that the confirmation describes, which a later poll must not change. */
  confirming: PlanView | null;
  /** The plan that was last sent to be applied. */
  approved: PlanView | null;
  /** The group to compare with. Setting it connects to that group. */
  other: string | null;
};

const CLEAR: Desk = {
  tab: "plan",
  choice: {},
  source: null,
  filter: NO_FILTER,
  confirming: null,
  approved: null,
  other: null,
};

const useDesks = create<Record<string, Desk>>(() => ({}));

export function useDesk(target: Target): Desk {
  return useDesks((desks) => desks[deploymentSlot(target)] ?? CLEAR);
}

export function arrange(target: Target, change: Partial<Desk>): void {
  const key = deploymentSlot(target);
  useDesks.setState((desks) => ({ [key]: { ...(desks[key] ?? CLEAR), ...change } }));
}

/** Turns to the plan of the newest revision, unless `change` chooses another. One that is being applied stays. */
export function showPlan(target: Target, change: Partial<Desk> = {}): void {
  const isFree = dismissJob(deploymentSlot(target));
  arrange(target, isFree ? { ...CLEAR, ...change } : { tab: "plan", other: null });
}

export function showDrift(target: Target, name = ""): void {
  showPlan(target, { filter: { lens: "drift", search: name } });
}
