// The readings of a group that more than one view shows, so that they share a request and a pace.

import { useMemo } from "react";
import { call, type Response, type Target } from "./client";
import type {
  BrokerStatus,
  FailedSummary,
  GroupSettings,
  Health,
  MakePlan,
  Measure,
  PlanView,
  QueueRow,
  Step,
} from "./generated";
import { useIsRunning } from "./jobs";
import { type Reading, refresh, useReading, watched } from "./readings";

/** A hung broker gives no error for a long time, and must not look healthy meanwhile. */
const patience = 15_000;

export function useStatus(target: Target | null): Reading<BrokerStatus> {
  return useReading("group.status", target, { every: 5000, patience });
}

export function hasBroker({ local, servers }: GroupSettings): boolean {
  return local || servers.length > 0;
}

/** Every topic of the group is in memory, and it has no broker. */
export function useIsInMemory(target: Target | null): boolean {
  return useStatus(target).data?.in_memory ?? false;
}

/** With neither, the plan is for the newest revision and keeps every queue that holds messages. */
export type PlanChoice = Pick<MakePlan, "revision" | "collect">;

/** `newest` is the design's revision. A deployment under way is not disturbed with plans of its half-done work. */
export function usePlan(target: Target | null, newest: number, choice?: PlanChoice): Reading<PlanView> {
  const isMoving = useIsRunning(target && clusterSlot(target));
  const every = useIsDeploying(target) || isMoving ? undefined : 15_000;
  return useReading("deploy.plan", target && { ...target, ...choice }, {
    every,
    // A plan reads every listing of the broker, beside the engine's poller.
    rest: 30,
    version: newest,
    keep: true,
  });
}

export type Pending = { deploying: boolean; changes: Step[]; drift: Step[] };

/** What stands between the broker and the newest design, by its cause. */
export function usePending(target: Target | null, newest: number): Pending {
  const { data, error } = usePlan(target, newest);
  const deploying = useIsDeploying(target);
  return useMemo(() => {
    const steps = error || deploying ? [] : (data?.steps ?? []);
    const drift = steps.filter((step) => step.drift);
    // Mending drift is recorded in the manifest too, which is no change of the design.
    const isRecord = (step: Step): boolean =>
      drift.length > 0 && step.kind === "manifest" && step.differences.length === 0;
    return { deploying, drift, changes: steps.filter((step) => !step.drift && !isRecord(step)) };
  }, [data, error, deploying]);
}

export function deploymentSlot({ solution, group }: Target): string {
  return `deploy ${solution}/${group}`;
}

export function clusterSlot({ solution, group }: Target): string {
  return `cluster ${solution}/${group}`;
}

export function useIsDeploying(target: Target | null): boolean {
  return useIsRunning(target && deploymentSlot(target));
}

export function useQueues(target: Target | null): Reading<Response<"queues.list">> {
  return useReading("queues.list", target, {
    every: 2000,
    patience,
    async renew(request, held) {
      const answer = await call("queues.list", { ...request, known: held?.observed_at });
      return answer.unchanged && held ? held : answer;
    },
  });
}

export function useHealth(target: Target | null): Reading<Health> {
  return useReading("health.get", target, { every: 2000, patience });
}

const NO_MEASURES: Measure[] = [];

/** Every metric of every source. It is empty until they have been read. */
export function useMeasures(): Measure[] {
  return useReading("monitor.metrics", {}).data?.measures ?? NO_MEASURES;
}

export type Failures = {
  summary: Reading<FailedSummary>;
  /** Still in dead-letter and undelivered queues; null while the broker's numbers are unknown. */
  waiting: number | null;
  /** Everything that needs attention, collected or not. */
  total: number;
  byParty: Map<string, number>;
};

export function useFailures(target: Target | null): Failures {
  const summary = useReading("failed.summary", target, { every: 3000 });
  const queues = useQueues(target);
  const holding = queues.error ? undefined : queues.data?.queues.filter(awaitsCollection);
  const byParty = new Map(summary.data?.by_party.map(({ party, count }) => [party, count]));
  let total = summary.data?.unresolved ?? 0;

  // The broker's counts lag by seconds, so beside a working collector they would count a message twice.
  if (!summary.data?.collecting_own || summary.data.collector_error) {
    for (const { owner, total: depth } of holding ?? []) {
      total += depth ?? 0;
      if (owner?.party) byParty.set(owner.party, (byParty.get(owner.party) ?? 0) + (depth ?? 0));
    }
  }
  return { summary, waiting: holding ? sumKnown(holding.map((queue) => queue.total)) : null, total, byParty };
}

export function holdsFailures({ owner }: QueueRow): boolean {
  return owner?.role === "dead_letters" || owner?.role === "undelivered";
}

/** What fails in a memory topic is collected unasked. */
function awaitsCollection(queue: QueueRow): boolean {
  return holdsFailures(queue) && queue.queue_type !== "memory";
}

export function isStream({ queue_type }: QueueRow): boolean {
  return queue_type === "stream";
}

/** A sum with an unknown term is unknown. */
export function sumKnown(values: Array<number | null>): number | null {
  return values.reduce<number | null>(
    (sum, value) => (sum === null || value === null ? null : sum + value),
    0,
  );
}

/** Reads the broker on screen now, even if the engine is waiting out a failure. */
export async function refreshBroker(): Promise<void> {
  // If this fails, so do the readings, which have a place for their errors.
  await Promise.allSettled(watched("group.status").map((target) => call("monitor.refresh", target)));
  await refresh(
    "group.status",
    "deploy.plan",
    "deploy.running",
    "deploy.compare",
    "cluster.plan",
    "queues.list",
    "queues.show",
    "queues.trends",
    "exchanges.list",
    "estate.explore",
    "monitor.overview",
    "monitor.series",
    "monitor.log",
    "health.get",
    "health.endpoint",
    "health.events",
    "failed.summary",
  );
}
