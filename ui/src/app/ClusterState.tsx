import { Scale } from "lucide-react";
import type { ReactElement } from "react";
import { clusterSlot } from "../api/broker";
import type { Target } from "../api/client";
import { useClusterPlan } from "../api/cluster";
import { useIsRunning } from "../api/jobs";
import { Spinner } from "../components/Button";
import { showCluster, showTab } from "../features/monitor/desk";
import { showView } from "./workspace";

/** Leads to the Cluster tab while the nodes carry unequal shares, or are being changed. */
export function ClusterState({ target }: { target: Target }): ReactElement | undefined {
  const { data, error } = useClusterPlan(target, { every: 60_000, onlyOfSeveral: true });
  const isChanging = useIsRunning(clusterSlot(target));
  const imbalance = error ? null : data?.imbalance;
  if (!isChanging && !imbalance) return undefined;

  function open(): void {
    if (isChanging) showTab(target, "cluster");
    else showCluster(target);
    showView("monitor");
  }

  return (
    <button type="button" className="badge tone-accent" title={imbalance ?? undefined} onClick={open}>
      {isChanging ? <Spinner /> : <Scale />}
      {isChanging ? "Changing the cluster" : "Uneven cluster"}
    </button>
  );
}
