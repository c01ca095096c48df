import type { ReactElement } from "react";
import type { Deployment, StepResult } from "../../api/generated";
import { Button } from "../../components/Button";
import { counted, sentence } from "../../components/format";
import { Notice } from "../../components/Notice";

type Props = { deployment: Deployment; group: string; onDismiss: () => void };

export function Outcome({ deployment: { outcome, steps, error }, group, onDismiss }: Props): ReactElement {
  const ended = (how: StepResult["outcome"]): StepResult[] => steps.filter((step) => step.outcome === how);
  const applied = counted(ended("applied").length, "change");
  const { tone, title } = (
    {
      done: { tone: "good", title: `Deployed ${applied} to ${group}` },
      partial: {
        tone: "warning",
        title: `Deployed ${applied} to ${group}, and left ${ended("blocked").length} blocked`,
      },
      failed: { tone: "bad", title: `The deployment failed after ${applied}` },
      cancelled: { tone: "warning", title: `The deployment was cancelled after ${applied}` },
      unfinished: { tone: "warning", title: `The deployment stopped after ${applied}` },
    } as const
  )[outcome];

  return (
    <Notice tone={tone} title={title} actions={<Button onClick={onDismiss}>Dismiss</Button>}>
      {ended("failed").map((step) => (
        <p key={`${step.kind} ${step.name}`}>
          Could not {step.action} the {step.kind} <span className="mono">{step.name}</span>
          {step.error !== error?.message && `: ${step.error}`}
        </p>
      ))}
      {error && <p>{sentence(error)}</p>}
      {ended("skipped").length > 0 && <p>What was applied stays. Deploy again to go on from there.</p>}
    </Notice>
  );
}
