import { CircleAlert, CircleCheck, RefreshCw, Rocket } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { refreshBroker, usePlan } from "../../api/broker";
import { call, type Target } from "../../api/client";
import type { Deployment, DesignView, Element, PlanView } from "../../api/generated";
import { useJob } from "../../api/jobs";
import { type Reading, refresh } from "../../api/readings";
import { Button, IconButton } from "../../components/Button";
import { Diagnostics } from "../../components/Diagnostics";
import { counted } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { EmptyState, ErrorState, LoadingState } from "../../components/State";
import { ApplyDialog } from "./ApplyDialog";
import { Outcome } from "./Outcome";
import { StepList } from "./StepList";
import { applicable, summarise } from "./steps";
import "./deploy.css";

type Props = {
  design: DesignView;
  target: Target;
  onShowElement: (element: Element) => void;
  onShowMonitor: () => void;
};

export function DeployPage(props: Props): ReactElement {
  const { design, target } = props;
  const plan = usePlan(target, design.revision);
  const job = useJob<Deployment>(`deploy ${target.solution}/${target.group}`);
  // The plan goes on being polled, so the dialog holds the very one that it describes.
  const [confirming, setConfirming] = useState<PlanView | null>(null);
  const current = plan.error ? undefined : plan.data;
  const steps = applicable(current?.steps ?? []);

  // On the next visit, an old success would stand above a plan that it has nothing to do with.
  const leave = useEffectEvent(() => job.result?.outcome === "done" && job.dismiss());
  useEffect(() => {
    void refresh("deploy.plan");
    return () => void leave();
  }, []);

  function apply({ fingerprint }: PlanView, confirm?: string): undefined {
    void job.start(`Deploying to ${target.group}`, (id) =>
      call("deploy.apply", { ...target, job: id, fingerprint, confirm }).finally(refreshBroker),
    );
  }

  function ask(shown: PlanView): void {
    if (shown.protected || steps.some(({ risk }) => risk !== "safe")) setConfirming(shown);
    else apply(shown);
  }

  const tools = (
    <>
      <span className="grow truncate muted">{current && summarise(current.steps)}</span>
      <IconButton icon={RefreshCw} label="Plan again" onClick={plan.retry} />
      <Button
        tone="primary"
        icon={Rocket}
        disabled={steps.length === 0 || plan.outdated || job.progress !== undefined}
        onClick={() => current && ask(current)}
      >
        Deploy to {target.group}
      </Button>
    </>
  );

  return (
    <Page title="Deploy" tools={tools}>
      {job.progress && <JobProgress progress={job.progress} onCancel={job.cancel} />}
      {job.error && (
        <ErrorNotice error={job.error} actions={<Button onClick={job.dismiss}>Dismiss</Button>} />
      )}
      {job.result && <Outcome deployment={job.result} group={target.group} onDismiss={job.dismiss} />}
      {current?.warnings.map((warning) => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
      <PlanBody plan={plan} {...props} />
      {confirming && (
        <ApplyDialog
          plan={confirming}
          onConfirm={(confirm) => apply(confirming, confirm)}
          onClose={() => setConfirming(null)}
        />
      )}
    </Page>
  );
}

function PlanBody({
  plan,
  design,
  target,
  onShowElement,
  onShowMonitor,
}: Props & { plan: Reading<PlanView> }): ReactElement {
  const { data, error } = plan;
  if (error?.code === "invalid_solution") {
    return (
      <div className="plan invalid">
        <EmptyState icon={CircleAlert} tone="bad" title="The design cannot be deployed yet">
          Choose a problem to go to it.
        </EmptyState>
        <Diagnostics diagnostics={error.diagnostics} onOpen={({ element }) => onShowElement(element)} />
      </div>
    );
  }
  if (error) return <ErrorState error={error} target={target} onRetry={refreshBroker} />;
  if (!data || (plan.outdated && data.steps.length === 0)) {
    return <LoadingState>Comparing the design with {target.group}</LoadingState>;
  }
  if (data.steps.length > 0) {
    return (
      <div className="plan">
        <StepList steps={data.steps} />
      </div>
    );
  }

  const { topics, parties } = design.solution;
  return topics.length === 0 ? (
    <EmptyState
      icon={Rocket}
      title="Nothing to deploy"
      actions={<Button onClick={() => onShowElement({ kind: "solution" })}>Open Design</Button>}
    >
      This solution has no topics yet. What is already on the broker is left as it is.
    </EmptyState>
  ) : (
    <EmptyState
      icon={CircleCheck}
      tone="good"
      title={`${target.group} is up to date`}
      actions={<Button onClick={onShowMonitor}>Watch the queues</Button>}
    >
      RabbitMQ {data.broker_version} has everything that {counted(topics.length, "topic")} and{" "}
      {counted(parties.length, "party", "parties")} need.
    </EmptyState>
  );
}
