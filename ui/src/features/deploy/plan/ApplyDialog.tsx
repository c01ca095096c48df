import {
  Ban,
  CircleStop,
  Inbox,
  type LucideIcon,
  OctagonAlert,
  Plug,
  Trash2,
  TriangleAlert,
  Truck,
  Wrench,
} from "lucide-react";
import type { ReactElement } from "react";
import type { PlanView, Step } from "../../../api/generated";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { count, counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { gravity } from "../steps/lines";
import { ActionLabel, Messages, RiskMark } from "../steps/StepRow";
import { applicable, byAction, deadLetters, messagesIn, objects, queuesOf } from "../steps/tally";

type Props = {
  plan: PlanView;
  newest: number;
  onConfirm: (confirm: string | undefined) => undefined;
  onClose: () => void;
};

const MOST_RISKS = 4;

export function ApplyDialog({ plan, newest, ...dialog }: Props): ReactElement {
  const steps = applicable(plan.steps);
  const risky = steps.filter(({ risk }) => risk !== "safe").toSorted((a, b) => gravity(b) - gravity(a));
  const nodes = plan.nodes === null ? "" : `, ${counted(plan.nodes, "node")}`;
  const facts = consequences(plan);
  return (
    <ConfirmDialog
      {...dialog}
      wide
      title={`Deploy revision ${plan.revision} to ${plan.group}?`}
      description={`${counted(steps.length, "step")} on RabbitMQ ${plan.broker_version}${nodes}.`}
      action={`Deploy ${counted(steps.length, "step")}`}
      danger={risky.some(({ risk }) => risk === "destructive")}
      guard={plan.protected ? plan.group : null}
    >
      {plan.revision !== newest && (
        <Notice tone="accent" title={`This is not the newest design, which is revision ${newest}`} />
      )}
      <ul className="touched" aria-label="What will be touched">
        {byAction(steps).map(([action, members]) => (
          <li key={action}>
            <ActionLabel action={action}>{action}</ActionLabel>
            {objects(members)}
          </li>
        ))}
      </ul>
      {risky.length > 0 && (
        <ul className="tally risks" aria-label="Steps that carry a risk">
          {risky.slice(0, MOST_RISKS).map((step, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: steps have no unique key, and the list never changes
            <li key={index}>
              <span className="risk-name">
                {step.action} {step.kind} <span className="mono">{step.name.replace(" -> ", " → ")}</span>
              </span>
              <span className="step-marks">
                {step.kind !== "binding" && <Messages step={step} />}
                <RiskMark step={step} />
              </span>
            </li>
          ))}
          {risky.length > MOST_RISKS && (
            <li className="muted step-note">And {remainder(risky.slice(MOST_RISKS))}</li>
          )}
        </ul>
      )}
      {facts.length > 0 && (
        <ul className="consequences">
          {facts.map(([Icon, text]) => (
            <li key={text}>
              <Icon />
              {text}
            </li>
          ))}
        </ul>
      )}
    </ConfirmDialog>
  );
}

function remainder(steps: Step[]): string {
  const parts = ["destructive", "disruptive"].flatMap((level) => {
    const times = steps.filter(({ risk }) => risk === level).length;
    return times > 0 ? counted(times, `more ${level} step`) : [];
  });
  return parts.join(" and ");
}

function consequences({ steps: all, warnings }: PlanView): Array<[LucideIcon, string]> {
  const steps = applicable(all);
  const queues = queuesOf(steps);
  const carried = queues.filter(({ action }) => action === "replace" || action === "move");
  const emptied = queues.filter(({ action, risk }) => action === "remove" && risk === "destructive");
  const bounding = steps.filter(deadLetters).length;
  const remade = carried.filter(({ plain }) => plain).length;
  const deleted = steps.filter(({ plain, action }) => plain && action === "remove");
  const consumers = new Set(steps.flatMap((step) => step.consumers)).size;
  const drift = steps.filter((step) => step.drift).length;
  const blocked = all.length - steps.length;
  const facts: Array<[number, LucideIcon, string]> = [
    [emptied.length, Inbox, `Moves ${messagesIn(emptied)} off the broker, to Failed messages.`],
    [
      carried.length,
      Truck,
      `Carries ${messagesIn(carried)} over to ${counted(carried.length, "new queue")}.`,
    ],
    [
      remade,
      CircleStop,
      `First stop whatever sends to ${remade === 1 ? "the plain queue" : `the ${count(remade)} plain queues`} by name. Clients that declare ${remade === 1 ? "it" : "them"} need the new declaration.`,
    ],
    [
      bounding,
      OctagonAlert,
      `With ${counted(bounding, "policy change")}, the broker dead-letters the messages that are over a queue's new bound.`,
    ],
    [deleted.length, Trash2, `Deletes what is marked for deletion: ${objects(deleted)}.`],
    [consumers, Plug, `Affects ${counted(consumers, "attached consumer")}.`],
    [drift, Wrench, `Undoes ${counted(drift, "change")} made on the broker.`],
    [blocked, Ban, `Leaves out ${counted(blocked, "blocked step")}.`],
    [
      warnings.length,
      TriangleAlert,
      warnings.length === 1 ? `${warnings[0]}` : `The plan has ${count(warnings.length)} warnings.`,
    ],
  ];
  return facts.filter(([times]) => times > 0).map(([, icon, text]) => [icon, text]);
}
