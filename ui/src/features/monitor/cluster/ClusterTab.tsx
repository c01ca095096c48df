import { ArrowLeft, LogOut, MemoryStick, RefreshCw, Scale, ServerOff } from "lucide-react";
import { type ReactElement, useState } from "react";
import { clusterSlot, refreshBroker, useIsInMemory } from "../../../api/broker";
import { call, type Target } from "../../../api/client";
import { useClusterPlan } from "../../../api/cluster";
import type { ClusterChange, ClusterView } from "../../../api/generated";
import { useJob } from "../../../api/jobs";
import { Button, IconButton } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { counted } from "../../../components/format";
import { JobProgress } from "../../../components/JobProgress";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { showCluster, useDesk } from "../desk";
import { ApplyDialog } from "./ApplyDialog";
import { NodeTable } from "./NodeTable";
import { Outcome } from "./Outcome";
import { Residents } from "./Residents";
import { StepLists } from "./StepLists";
import { isAutomatic } from "./steps";
import { Balance, Readiness } from "./verdicts";
import "./cluster.css";

export function ClusterTab({ target, guard }: { target: Target; guard: string | null }): ReactElement {
  const { retiring } = useDesk(target);
  const retire = retiring ?? undefined;
  const { data, error } = useClusterPlan(target, { retire, every: 5000 });
  const inMemory = useIsInMemory(target);
  const job = useJob<ClusterChange>(clusterSlot(target));
  // A later poll must not change what the confirmation describes.
  const [confirming, setConfirming] = useState<ClusterView | null>(null);

  // An old "safe to stop" would mislead, and so would that of another node.
  const view = !error && data?.retirement?.node === retire ? data : undefined;
  const isBusy = job.progress !== undefined;
  const canApply = !isBusy && view !== undefined && view.steps.some(isAutomatic);
  const action = retiring ? "Move everything off" : "Even out the cluster";
  const icon = retiring ? LogOut : Scale;
  const ask = (): void => setConfirming(view ?? null);

  function turn(node: string | null): void {
    job.dismiss();
    showCluster(target, node);
  }

  function apply({ fingerprint }: ClusterView, confirm: string | undefined): undefined {
    void job.start("Checking the plan", (id) =>
      call("cluster.apply", { ...target, retire, job: id, fingerprint, confirm }).finally(refreshBroker),
    );
  }

  const section = "Cluster";
  useCommands([
    { section, title: `${action}…`, icon, needs: "cluster.apply", disabled: !canApply, run: ask },
    { section, title: "Plan again", icon: RefreshCw, keys: ["r"], disabled: isBusy, run: refreshBroker },
  ]);

  if (inMemory) {
    return (
      <EmptyState icon={MemoryStick} title="No cluster">
        {target.group} has no broker. Its topics are in memory.
      </EmptyState>
    );
  }

  function body(): ReactElement {
    // Other things can be missing too, such as the virtual host.
    if (retiring && error?.code === "not_found" && error.message.includes(retiring)) {
      const back = <Button onClick={() => turn(null)}>Show the cluster</Button>;
      return (
        <EmptyState icon={ServerOff} tone="good" title={`${retiring} has left the cluster`} actions={back}>
          {error.hint}
        </EmptyState>
      );
    }
    if (error) return <ErrorState error={error} target={target} onRetry={refreshBroker} />;
    if (!view) return <LoadingState>Reading what is on each node</LoadingState>;
    return (
      <div className="monitor-sheet cluster">
        {!isBusy && (view.retirement ? <Readiness {...view.retirement} /> : <Balance view={view} />)}
        {view.warnings.map((warning) => (
          <Notice key={warning} tone="warning" title={warning} />
        ))}
        <NodeTable nodes={view.nodes} retiring={retiring} onRetire={isBusy ? undefined : turn} />
        <StepLists target={target} view={view} disabled={isBusy} />
        {view.retirement && <Residents {...view.retirement} />}
      </div>
    );
  }

  const dismiss = <Button onClick={job.dismiss}>Dismiss</Button>;
  return (
    <>
      <div className="monitor-bar">
        {retiring && (
          <Button tone="quiet" icon={ArrowLeft} disabled={isBusy} onClick={() => turn(null)}>
            Cluster
          </Button>
        )}
        <h2 className="truncate">{retiring ? `Retire ${retiring}` : `The cluster of ${target.group}`}</h2>
        <span className="grow muted">
          {view && `${counted(view.nodes.length, "node")}, RabbitMQ ${view.broker_version}`}
        </span>
        <IconButton icon={RefreshCw} label="Plan again" disabled={isBusy} onClick={refreshBroker} />
        <Button tone="primary" icon={icon} needs="cluster.apply" disabled={!canApply} onClick={ask}>
          {action}
        </Button>
      </div>
      {job.progress && <JobProgress progress={job.progress} onCancel={job.cancel} />}
      {job.error && <ErrorNotice error={job.error} actions={dismiss} />}
      {job.result && <Outcome change={job.result} actions={dismiss} />}
      {body()}
      {confirming && (
        <ApplyDialog
          view={confirming}
          guard={guard}
          onConfirm={(confirm) => apply(confirming, confirm)}
          onClose={() => setConfirming(null)}
        />
      )}
    </>
  );
}
