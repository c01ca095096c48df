import type { ReactElement } from "react";
import type { Deployment, PlanView } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { count, counted, sentence } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { Aftermath, OUTCOMES } from "../outcomes";

type Props = {
  deployment: Deployment;
  plan: PlanView;
  collected: boolean;
  onPlan: () => void;
  onShowFailed: () => void;
};

export function Outcome({ deployment, plan, collected, onPlan, onShowFailed }: Props): ReactElement {
  const { outcome, steps, error } = deployment;
  const applied = steps.filter((step) => step.outcome === "applied").length;
  const blocked = steps.filter((step) => step.outcome === "blocked").length;
  const [what, share] = [
    `revision ${plan.revision} to ${plan.group}`,
    `${count(applied)} of ${counted(steps.length, "step")}`,
  ];
  const title = {
    done: `Deployed ${what}`,
    partial: `Deployed ${what}, but for ${counted(blocked, "blocked step")}`,
    failed: `The deployment failed after ${share}`,
    cancelled: `The deployment was cancelled after ${share}`,
    unfinished: `The deployment stopped after ${share}`,
  }[outcome];
  const actions = (
    <>
      {collected && <Button onClick={onShowFailed}>Open Failed</Button>}
      <Button tone="primary" onClick={onPlan}>
        {outcome === "done" ? "Done" : "Plan the rest"}
      </Button>
    </>
  );

  return (
    <Notice tone={OUTCOMES[outcome].tone} title={title} actions={actions}>
      {(outcome === "done" || outcome === "partial") && (
        <p>Applied {counted(applied, "step")}, and read the result back from the broker.</p>
      )}
      {error && <p>{sentence(error)}</p>}
      <Aftermath outcome={outcome} steps={steps} />
    </Notice>
  );
}
