// The readings of a group that more than one view shows, so that they share a request and a pace.

import type { Response, Target } from "./client";
import type { BrokerStatus, FailedSummary, PlanView, QueueRow } from "./generated";
import { type Reading, refresh, useReading } from "./readings";

export function useStatus(target: Target | null): Reading<BrokerStatus> {
  return useReading("group.status", target, { every: 5000 });
}

export function usePlan(target: Target | null, revision: number): Reading<PlanView> {
  return useReading("deploy.plan", target, { every: 15_000, version: revision, keep: true });
}

export function useQueues(target: Target | null): Reading<Response<"queues.list">> {
  return useReading("queues.list", target, { every: 2000 });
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
  const holding = queues.error ? undefined : queues.data?.queues.filter(holdsFailures);
  const byParty = new Map(summary.data?.by_party.map(({ party, count }) => [party, count]));
  let total = summary.data?.unresolved ?? 0;

  // The broker's counts lag by seconds, so beside a working collector they would count a message twice.
  if (!summary.data?.collecting || summary.data.collector_error) {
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

/** A sum with an unknown term is unknown. */
export function sumKnown(values: Array<number | null>): number | null {
  return values.reduce<number | null>(
    (sum, value) => (sum === null || value === null ? null : sum + value),
    0,
  );
}

export function refreshBroker(): Promise<void> {
  return refresh("group.status", "deploy.plan", "queues.list", "failed.summary");
}
