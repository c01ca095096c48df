import type { ReactElement } from "react";
import type { PlanView } from "../../api/generated";
import { ConfirmDialog } from "../../components/ConfirmDialog";
import { counted } from "../../components/format";
import { applicable, summarise } from "./steps";

type Props = { plan: PlanView; onConfirm: (confirm: string | undefined) => undefined; onClose: () => void };

export function ApplyDialog({ plan, ...dialog }: Props): ReactElement {
  const steps = applicable(plan.steps);
  const risky = steps.filter(({ risk }) => risk !== "safe");
  return (
    <ConfirmDialog
      {...dialog}
      wide={risky.length > 0}
      title={`Deploy ${counted(steps.length, "change")} to ${plan.group}?`}
      description={summarise(plan.steps)}
      action="Deploy"
      danger={risky.some(({ risk }) => risk === "destructive")}
      guard={plan.protected ? plan.group : null}
    >
      {risky.length > 0 && (
        <ul className="tally" aria-label="Steps that carry a risk">
          {risky.map(({ action, kind, name, risk }) => (
            <li key={`${action} ${kind} ${name}`}>
              <span>
                {action} {kind} <span className="mono">{name}</span>
              </span>
              <span className="text-warning">{risk}</span>
            </li>
          ))}
        </ul>
      )}
    </ConfirmDialog>
  );
}
