import { Ban, CircleAlert, CircleCheck, CircleDashed, CircleStop, type LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import type { DeploymentOutcome, StepResult } from "../../api/generated";
import type { Tone } from "../../components/Badge";

export const OUTCOMES: Record<DeploymentOutcome, { label: string; tone: Tone; icon: LucideIcon }> = {
  done: { label: "Done", tone: "good", icon: CircleCheck },
  partial: { label: "Partly done", tone: "warning", icon: Ban },
  failed: { label: "Failed", tone: "bad", icon: CircleAlert },
  cancelled: { label: "Cancelled", tone: "warning", icon: CircleStop },
  unfinished: { label: "Unfinished", tone: "warning", icon: CircleDashed },
};

type Props = { outcome: DeploymentOutcome; steps: StepResult[] };

/** Where a deployment that stopped short leaves things. */
export function Aftermath({ outcome, steps }: Props): ReactElement | undefined {
  if (outcome === "done" || outcome === "partial") return undefined;
  // The record of one that is unfinished may lack its last steps.
  const mayHold =
    outcome === "unfinished" ||
    steps.some((it) => it.action === "replace" && (it.outcome === "failed" || it.outcome === "skipped"));
  return (
    <p>
      What was applied stays, and the next deployment does the rest.
      {mayHold &&
        " Until then, the messages of a half-replaced queue wait in holding queues, where its consumers do not get them."}
    </p>
  );
}
