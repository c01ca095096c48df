import type { ReactElement, ReactNode } from "react";
import type { ClusterChange } from "../../../api/generated";
import { count, counted, fullStop } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { title } from "./steps";

export function Outcome({ change, actions }: { change: ClusterChange; actions: ReactNode }): ReactElement {
  const { steps, stopped } = change;
  const applied = steps.filter(({ outcome }) => outcome === "applied").length;
  const failed = steps.filter(({ outcome }) => outcome === "failed");
  const tone = failed.length > 0 ? "bad" : stopped || applied < steps.length ? "warning" : "good";
  return (
    <Notice
      tone={tone}
      title={`Applied ${count(applied)} of ${counted(steps.length, "step")}`}
      actions={actions}
    >
      {stopped && <p>{fullStop(stopped)} What was applied stays, and the plan below goes on from there.</p>}
      <ul className="cluster-points">
        {failed.map((step) => (
          <li key={title(step)}>
            {title(step)}: {step.error}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
