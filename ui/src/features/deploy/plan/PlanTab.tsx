import { CircleAlert, CircleCheck, Inbox, MemoryStick, RefreshCw, Rocket } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { refreshBroker, usePlan } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { DesignView, Element, PlanView, RevisionSummary } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { Diagnostics } from "../../../components/Diagnostics";
import { count, counted } from "../../../components/format";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { useDeployment } from "../deployment";
import { arrange, showPlan, useDesk } from "../desk";
import type { Listed, StepFilter } from "../steps/filter";
import { StepList } from "../steps/StepList";
import { applicable, likeness, summarise } from "../steps/tally";
import { Tools } from "../Tools";
import { ApplyDialog } from "./ApplyDialog";
import { EarlierRevision } from "./EarlierRevision";
import { Collecting, DriftNotice, Refusal, Warnings } from "./notices";
import { Outcome } from "./Outcome";
import { Route } from "./Route";

type Props = {
  design: DesignView;
  target: Target;
  revisions: RevisionSummary[];
  onPlanAgain: () => void;
  onShowElement: (element: Element) => void;
  onShowMonitor: () => void;
  onShowFailed: () => void;
  onShowTest: () => void;
};

export function PlanTab(props: Props): ReactElement {
  const { design, target, revisions, onPlanAgain, onShowElement } = props;
  const { choice, source, filter, confirming, approved } = useDesk(target);
  const job = useDeployment(target);
  const reading = usePlan(target, design.revision, choice);
  const { error } = reading;
  const revision = choice.revision ?? design.revision;
  const isEarlier = revision !== design.revision;
  // A plan of another revision, or one that treats messages otherwise, must not stand in while this one loads.
  const current = error || reading.outdated ? undefined : reading.data;
  const plan = (job.progress || job.result ? approved : current) ?? undefined;
  const isOpen = !job.progress && !job.result;
  const canApply = isOpen && plan !== undefined && applicable(plan.steps).length > 0;
  const canCollect = current?.steps.some((step) => step.can_collect) ?? false;

  const isStale = job.error?.code === "stale_plan";
  const isNew = useMemo(() => {
    if (!isStale || !approved) return undefined;
    const seen = new Set(approved.steps.map(likeness));
    return (step: Listed) => !seen.has(likeness(step));
  }, [isStale, approved]);

  const action = `Deploy ${isEarlier ? `revision ${revision} ` : ""}to ${target.group}`;
  const ask = (): void => arrange(target, { confirming: plan ?? null });
  const collect = (on: boolean): void =>
    showPlan(target, { source, choice: { ...choice, collect: on || undefined } });
  const onFilter = (next: StepFilter): void => arrange(target, { filter: next });
  const section = "Deploy";
  useCommands([
    {
      section,
      needs: "deploy.apply",
      title: `${action}…`,
      icon: Rocket,
      keys: ["mod+enter"],
      disabled: !canApply,
      run: ask,
    },
    {
      section,
      title: "Plan to move kept queues' messages to Failed",
      icon: Inbox,
      disabled: !canCollect || job.progress !== undefined,
      run: () => collect(true),
    },
  ]);

  if (current?.in_memory) {
    return (
      <EmptyState
        icon={MemoryStick}
        tone="good"
        title="Nothing to deploy"
        actions={<Button onClick={props.onShowTest}>Try it in Test</Button>}
      >
        {target.group} has no broker. Its topics are in memory, so it always runs the newest design, now
        revision {design.revision}.
      </EmptyState>
    );
  }
  if (job.result && approved) {
    return (
      <>
        <Outcome
          deployment={job.result}
          plan={approved}
          collected={choice.collect === true}
          onPlan={job.result.outcome === "done" ? () => showPlan(target) : onPlanAgain}
          onShowFailed={props.onShowFailed}
        />
        {canCollect && current && <Collecting plan={current} on={false} onChange={collect} />}
        <StepList key="results" steps={job.result.steps} filter={filter} onFilter={onFilter} />
      </>
    );
  }

  function body(): ReactElement {
    if (plan) {
      if (plan.steps.length === 0) return <NothingToDo {...props} plan={plan} />;
      return <StepList steps={plan.steps} filter={filter} onFilter={onFilter} isNew={isNew} />;
    }
    if (!error) return <LoadingState>Comparing the design with {target.group}</LoadingState>;
    if (error.code !== "invalid_solution") {
      return <ErrorState error={error} target={target} onRetry={refreshBroker} />;
    }
    const title = isEarlier ? `Revision ${revision} cannot be deployed` : "The design cannot be deployed yet";
    return (
      <div className="plan-invalid">
        <EmptyState icon={CircleAlert} tone="bad" title={title}>
          {isEarlier
            ? "Choose another, or restore it in Design and mend it."
            : "Choose a problem to go to it."}
        </EmptyState>
        <Diagnostics
          diagnostics={error.diagnostics}
          onOpen={isEarlier ? undefined : ({ element }) => onShowElement(element)}
        />
      </div>
    );
  }

  return (
    <>
      <Tools>
        <span className="truncate muted">{plan && summarise(plan.steps)}</span>
        <IconButton icon={RefreshCw} label="Plan again" disabled={!isOpen} onClick={onPlanAgain} />
        <Button tone="primary" needs="deploy.apply" icon={Rocket} disabled={!canApply} onClick={ask}>
          {action}
        </Button>
      </Tools>
      <Route
        target={target}
        plan={plan}
        revision={job.progress && plan ? plan.revision : revision}
        newest={design.revision}
        revisions={revisions}
        disabled={!isOpen}
        onChoose={(number) =>
          showPlan(target, { choice: number === design.revision ? {} : { revision: number } })
        }
      />
      {isOpen && (
        <div className="plan-notices">
          {job.error && <Refusal error={job.error} target={target} onDismiss={job.dismiss} />}
          {isEarlier && (
            <EarlierRevision
              {...{ target, revision, source }}
              newest={design.revision}
              onNewest={() => showPlan(target)}
            />
          )}
          {plan && (
            <>
              <Warnings warnings={plan.warnings} />
              <DriftNotice plan={plan} filter={filter} onFilter={onFilter} />
              {(canCollect || choice.collect) && (
                <Collecting plan={plan} on={!canCollect} onChange={collect} />
              )}
            </>
          )}
        </div>
      )}
      {body()}
      {confirming && (
        <ApplyDialog
          plan={confirming}
          newest={design.revision}
          onConfirm={(confirm) => void job.apply(confirming, choice, confirm)}
          onClose={() => arrange(target, { confirming: null })}
        />
      )}
    </>
  );
}

function NothingToDo({
  plan,
  design,
  onShowElement,
  onShowMonitor,
}: Props & { plan: PlanView }): ReactElement {
  const { topics, parties, plain } = design.solution;
  const listed = Object.values(plain).flatMap((objects: Array<{ remove: boolean }>) => objects);
  const kept = listed.filter(({ remove }) => !remove).length;
  if (plan.revision !== design.revision) {
    return (
      <EmptyState icon={CircleCheck} title={`${plan.group} already matches revision ${plan.revision}`} />
    );
  }
  return topics.length === 0 && listed.length === 0 ? (
    <EmptyState
      icon={Rocket}
      title="Nothing to deploy"
      actions={<Button onClick={() => onShowElement({ kind: "solution" })}>Open Design</Button>}
    >
      This solution has no topics or plain objects yet. What is already on the broker is left as it is.
    </EmptyState>
  ) : (
    <EmptyState
      icon={CircleCheck}
      tone="good"
      title={`${plan.group} is up to date`}
      actions={<Button onClick={onShowMonitor}>Watch the queues</Button>}
    >
      {topics.length > 0 &&
        `The broker has everything that ${counted(topics.length, "topic")} and ${counted(parties.length, "party", "parties")} need. `}
      {listed.length > 0 && `The broker's plain objects match the ${count(kept)} that the solution lists.`}
    </EmptyState>
  );
}
