import { CircleCheck, ListChecks, ListX, Undo2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useIsDeploying } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { DeploymentSummary } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { count, counted, fullStop, moment } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { showPlan } from "../desk";
import { Aftermath, OUTCOMES } from "../outcomes";
import { NO_FILTER } from "../steps/filter";
import { StepList } from "../steps/StepList";

type Props = {
  summary: DeploymentSummary;
  /** No later deployment went to the same group. */
  isLast: boolean;
  target: Target;
  newest: number;
};

export function PastDeployment({ summary, isLast, target, newest }: Props): ReactElement {
  const { id, revision, group, author, started_at, finished_at, outcome, applied, planned } = summary;
  const version = finished_at ?? applied;
  const { data, error, retry } = useReading(
    "deploy.show",
    { solution: target.solution, id },
    { version, keep: true },
  );
  const [filter, setFilter] = useState(NO_FILTER);
  const isDeploying = useIsDeploying(target);
  const { label, tone, icon } = OUTCOMES[outcome];
  const isRollback = group === target.group && !isLast && revision !== newest;
  const stoppedShort = outcome !== "done" && outcome !== "partial";
  const wasNeedless = outcome === "done" && planned === 0;
  const trouble = {
    failed: fullStop(summary.error ?? "It failed"),
    cancelled: "It was cancelled.",
    unfinished:
      "It is still running, or its process ended before it did. Its last steps may be missing here.",
  };

  function body(): ReactElement {
    if (!data) {
      return error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Reading its steps</LoadingState>
      );
    }
    if (wasNeedless) {
      return (
        <EmptyState icon={CircleCheck} tone="good" title="Nothing had to change">
          {group} already matched revision {revision}, as it does after an adoption. Drift is measured from
          here.
        </EmptyState>
      );
    }
    if (data.steps.length === 0) return <EmptyState icon={ListX} title="No step was recorded" />;
    return <StepList steps={data.steps} filter={filter} onFilter={setFilter} />;
  }

  return (
    <section className="page" aria-label="Deployment">
      <header className="deployment-header">
        <div className="grow">
          <div className="row">
            <h2 className="truncate">
              Revision {revision} to {group}
            </h2>
            <Badge tone={tone} icon={icon}>
              {label}
            </Badge>
          </div>
          <p className="muted">
            {author} · {moment(started_at)} ·{" "}
            {wasNeedless ? "no steps" : `${count(applied)} of ${counted(planned, "step")}`}
            {finished_at !== null && !wasNeedless && ` in ${duration(finished_at - started_at)}`}
          </p>
        </div>
        <Button
          icon={isRollback ? Undo2 : ListChecks}
          disabled={isDeploying}
          onClick={() => showPlan(target, { choice: revision === newest ? {} : { revision } })}
        >
          {isRollback ? `Roll back to revision ${revision}…` : `Plan it for ${target.group}…`}
        </Button>
      </header>
      {stoppedShort && (
        <Notice tone={tone} title={trouble[outcome]}>
          {isLast && data && <Aftermath outcome={outcome} steps={data.steps} />}
        </Notice>
      )}
      {body()}
    </section>
  );
}

function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 60) return `${seconds < 10 ? seconds.toFixed(1) : Math.floor(seconds)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
