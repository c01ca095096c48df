import {
  ArrowRight,
  Ban,
  Boxes,
  Hash,
  type LucideIcon,
  Minus,
  Pencil,
  Plus,
  Replace,
  TriangleAlert,
} from "lucide-react";
import type { ReactElement } from "react";
import type { Step } from "../../api/generated";
import { Badge, type Tone } from "../../components/Badge";
import { byTopic, summarise } from "./steps";

export function StepList({ steps }: { steps: Step[] }): ReactElement[] {
  return byTopic(steps).map(([topic, members]) => (
    <section key={topic ?? ""} className="plan-topic">
      <header>
        {topic === null ? <Boxes /> : <Hash />}
        <h2>{topic ?? "The whole solution"}</h2>
        <span className="muted">{summarise(members)}</span>
      </header>
      <ol>
        {members.map((step) => (
          <StepRow key={`${step.action} ${step.kind} ${step.name}`} step={step} />
        ))}
      </ol>
    </section>
  ));
}

const ACTIONS: Record<Step["action"], { icon: LucideIcon; tone: Tone }> = {
  create: { icon: Plus, tone: "good" },
  update: { icon: Pencil, tone: "accent" },
  replace: { icon: Replace, tone: "warning" },
  move: { icon: ArrowRight, tone: "warning" },
  remove: { icon: Minus, tone: "bad" },
};

function StepRow({ step }: { step: Step }): ReactElement {
  const { icon: Icon, tone } = ACTIONS[step.action];
  return (
    <li className="step">
      <span className={`step-action tone-${step.blocked === null ? tone : "neutral"}`}>
        <Icon />
        <span>
          {step.action} {step.kind}
        </span>
      </span>
      <div>
        <p className="mono">{step.name}</p>
        <p className="step-reason">{step.reason}</p>
        {step.differences.length > 0 && (
          <dl className="differences mono">
            {step.differences.map(({ key, before, after }) => (
              <div key={key}>
                <dt>{key}</dt>
                <dd>
                  {step.action !== "create" && (
                    <>
                      <del>{before ?? "not set"}</del>
                      <ArrowRight role="img" aria-label="becomes" />
                    </>
                  )}
                  <ins>{after ?? "not set"}</ins>
                </dd>
              </div>
            ))}
          </dl>
        )}
        {step.blocked !== null && <p className="step-reason text-warning">{step.blocked}</p>}
      </div>
      <div className="row step-risk">
        {step.blocked !== null && (
          <Badge tone="warning" icon={Ban}>
            Blocked
          </Badge>
        )}
        {step.risk === "safe" ? (
          <span className="step-reason">Safe</span>
        ) : (
          <Badge tone={step.risk === "destructive" ? "bad" : "warning"} icon={TriangleAlert}>
            {step.risk === "destructive" ? "Destructive" : "Disruptive"}
          </Badge>
        )}
      </div>
    </li>
  );
}
