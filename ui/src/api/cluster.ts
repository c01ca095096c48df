import { clusterSlot, useStatus } from "./broker";
import type { Target } from "./client";
import type { ClusterView } from "./generated";
import { useIsRunning } from "./jobs";
import { type Reading, useReading } from "./readings";

type Options = { retire?: string; every: number; onlyOfSeveral?: boolean };

/** A plan lists every queue and connection of the broker. So it is read seldom, but at once when a node comes or goes. */
export function useClusterPlan(target: Target, options: Options): Reading<ClusterView> {
  const { data: status, error } = useStatus(target);
  const isChanging = useIsRunning(clusterSlot(target));
  const isWanted = options.onlyOfSeveral ? (status?.nodes_total ?? 0) > 1 : Boolean(status ?? error);
  return useReading("cluster.plan", isWanted ? { ...target, retire: options.retire } : null, {
    every: isChanging ? undefined : options.every,
    rest: options.every / 500,
    version: status?.nodes_running ?? undefined,
    keep: true,
  });
}
