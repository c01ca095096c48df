// What the Monitor view shows. It outlives the view, so that other views can lead to a place in it.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Target } from "../../api/client";
import type { Endpoint, Source } from "../../api/generated";

export type Tab = "health" | "overview" | "queues" | "exchanges" | "cluster" | "dashboard" | "log";

/** Remembered across restarts, for every group. */
type Habits = {
  tab: Tab;
  /** The range of every chart. */
  seconds: number;
  /** Of the queue grid. Null is as many as fit. */
  columns: string[] | null;
};

export const useHabits = create<Habits>()(
  persist((): Habits => ({ tab: "health", seconds: 900, columns: null }), { name: "harebell.monitor" }),
);

type Desk = {
  /** The selection of the Health tab. */
  endpoint: Endpoint | null;
  /** The queue, exchange or node whose page covers its tab. */
  opened: { source: Source; entity: string } | null;
  /** The node whose retirement the Cluster tab shows. */
  retiring: string | null;
};

const CLEAR: Desk = { endpoint: null, opened: null, retiring: null };
const TAB_OF: Record<Source, Tab> = {
  queue: "queues",
  exchange: "exchanges",
  node: "overview",
  broker: "overview",
};

const useDesks = create<Record<string, Desk>>(() => ({}));

export function useDesk(target: Target): Desk {
  return useDesks((desks) => desks[keyOf(target)] ?? CLEAR);
}

/** The entity whose page is open, if it is of this source. */
export function useOpened(target: Target, source: Source): string | null {
  const { opened } = useDesk(target);
  return opened?.source === source ? opened.entity : null;
}

export function showTab(target: Target, tab: Tab): void {
  turn(target, tab, { opened: null });
}

export function showFigures(target: Target, source: Source, entity: string): void {
  turn(target, TAB_OF[source], { opened: source === "broker" ? null : { source, entity } });
}

export function showHealth(target: Target, endpoint: Endpoint | null = null): void {
  turn(target, "health", { endpoint, opened: null });
}

export function showCluster(target: Target, retiring: string | null = null): void {
  turn(target, "cluster", { retiring, opened: null });
}

function turn(target: Target, tab: Tab, change: Partial<Desk>): void {
  const key = keyOf(target);
  useDesks.setState((desks) => ({ [key]: { ...(desks[key] ?? CLEAR), ...change } }));
  useHabits.setState({ tab });
}

function keyOf({ solution, group }: Target): string {
  return `${solution}/${group}`;
}
