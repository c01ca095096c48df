import {
  ArrowRight,
  Ban,
  Check,
  CircleAlert,
  CircleDashed,
  type LucideIcon,
  Minus,
  OctagonAlert,
  Pencil,
  Plug,
  Plus,
  Repeat,
  TriangleAlert,
  Wrench,
} from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Action, Difference, Step } from "../../../api/generated";
import { Badge, type Tone } from "../../../components/Badge";
import { count, counted, fullStop, UNKNOWN } from "../../../components/format";
import type { Listed } from "./filter";
import { deadLetters, touchesMessages } from "./tally";

export function StepRow({ step, isNew }: { step: Listed; isNew: boolean }): ReactElement {
  const { action, kind, name, reason, differences, consumers, blocked, drift, outcome, error } = step;
  return (
    <div className="step">
      <ActionLabel action={action} muted={blocked !== null || outcome === "skipped"}>
        {`${action} ${kind}`}
      </ActionLabel>
      <div className="step-body">
        <p className="step-head">
          <span className="mono">{name.replace(" -> ", " → ")}</span>
          <span className="step-note muted">{reason}</span>
        </p>
        {blocked !== null && <p className="step-note text-warning">{blocked}</p>}
        {error && error !== blocked && <p className="step-note text-bad">{fullStop(error)}</p>}
        {differences.length > 0 && <Differences step={step} />}
        {consumers.length > 0 && <Consumers names={consumers} />}
      </div>
      <div className="step-marks">
        <Messages step={step} />
        {isNew && <Badge tone="accent">New in this plan</Badge>}
        {drift && (
          <Badge tone="warning" icon={Wrench} title="It undoes a change that someone made on the broker">
            Drift
          </Badge>
        )}
        {blocked === null ? (
          <RiskMark step={step} />
        ) : (
          <Badge icon={Ban} title={`It will not be applied. Otherwise it would be ${step.risk}.`}>
            Blocked
          </Badge>
        )}
        {outcome && outcome !== "blocked" && (
          <Badge tone={OUTCOMES[outcome].tone} icon={OUTCOMES[outcome].icon}>
            {OUTCOMES[outcome].label}
          </Badge>
        )}
      </div>
    </div>
  );
}

const OUTCOMES = {
  applied: { tone: "good", icon: Check, label: "Applied" },
  failed: { tone: "bad", icon: CircleAlert, label: "Failed" },
  skipped: { tone: "neutral", icon: CircleDashed, label: "Not done" },
} as const;

const ACTIONS: Record<Action, { icon: LucideIcon; tone: Tone }> = {
  create: { icon: Plus, tone: "good" },
  update: { icon: Pencil, tone: "accent" },
  replace: { icon: Repeat, tone: "warning" },
  move: { icon: ArrowRight, tone: "warning" },
  remove: { icon: Minus, tone: "bad" },
};

type LabelProps = { action: Action; muted?: boolean; children: string };

export function ActionLabel({ action, muted, children }: LabelProps): ReactElement {
  const { icon: Icon, tone } = ACTIONS[action];
  return (
    <span className={`step-action tone-${muted ? "neutral" : tone}`}>
      <Icon />
      <span>{children}</span>
    </span>
  );
}

export function RiskMark({ step }: { step: Step }): ReactElement {
  const { risk } = step;
  const harm = deadLetters(step)
    ? "Makes the broker dead-letter messages"
    : "Takes messages out of a queue, into Failed messages";
  if (risk === "safe") return <span className="step-note muted">Safe</span>;
  return risk === "destructive" ? (
    <Badge tone="bad" icon={OctagonAlert} title={harm}>
      Destructive
    </Badge>
  ) : (
    <Badge tone="warning" icon={TriangleAlert} title="Changes who gets messages, or holds them up">
      Disruptive
    </Badge>
  );
}

export function Messages({ step }: { step: Step }): ReactElement | undefined {
  const { messages } = step;
  if (!messages && !touchesMessages(step)) return undefined;
  return messages === null ? (
    <span className="step-note muted" title="The broker has not said how many">
      {UNKNOWN} messages
    </span>
  ) : (
    <span className={messages > 0 && step.kind !== "binding" ? "step-messages" : "step-note muted"}>
      {messages > 0 ? counted(messages, "message") : "No messages"}
    </span>
  );
}

function Differences({ step: { differences, action, kind } }: { step: Step }): ReactElement {
  const values = ({ before, after }: Difference): ReactElement => (
    <span className="difference-values mono">
      {action !== "create" && (
        <>
          <del data-unset={before === null || undefined}>{before ?? "not set"}</del>
          <ArrowRight role="img" aria-label="becomes" />
        </>
      )}
      <ins data-unset={after === null || undefined}>{after ?? "not set"}</ins>
    </span>
  );
  return (
    <ul className="differences" data-sentences={kind === "manifest" || undefined}>
      {differences.map((difference, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: sentences may repeat, and the rows hold no state
        <li key={index}>
          <span className={kind === "manifest" ? undefined : "mono muted"}>{difference.key}</span>
          {addsToSentence(difference) || kind !== "manifest" ? values(difference) : null}
        </li>
      ))}
    </ul>
  );
}

function addsToSentence({ key, before, after }: Difference): boolean {
  return [before, after].some((value) => value !== null && !key.includes(value));
}

const FIRST_CONSUMERS = 4;

function Consumers({ names }: { names: string[] }): ReactElement {
  const [all, setAll] = useState(false);
  const shown = all ? names : names.slice(0, FIRST_CONSUMERS);
  return (
    <p className="step-consumers step-note">
      <Plug />
      <span className="muted">{counted(names.length, "consumer")}</span>
      {shown.map((name, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names repeat
        <span key={index} className="consumer">
          {name}
        </span>
      ))}
      {shown.length < names.length && (
        <button type="button" className="consumer" onClick={() => setAll(true)}>
          and {count(names.length - shown.length)} more
        </button>
      )}
    </p>
  );
}
