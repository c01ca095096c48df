import { BellOff, Check, MailWarning } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { useMeasures, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Activation } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { fullStop, moment } from "../../../components/format";
import type { Gesture } from "../../../components/grid/selection";
import { useJumps } from "../../../components/jumps";
import { figureOf } from "../readings";
import { Ago, entityName, plainName, RuleName, SeverityBadge, Until } from "../words";
import { acknowledge } from "./attending";
import { SnoozeMenu } from "./SnoozeMenu";

type Props = {
  target: Target;
  alert: Activation;
  selected: boolean;
  onPick: (gesture: Gesture) => void;
  onOpen: (alert: Activation) => void;
};

export function FiringRow({ target, alert, selected, onPick, onOpen }: Props): ReactElement {
  const { rule, entity, source, metric, acknowledged_at, acknowledged_by, snoozed_until } = alert;
  const figure = figureOf(useMeasures(), alert, alert.value);
  const name = entityName(alert);
  const wholeRule = { label: `The whole rule ${plainName(rule)}`, all: [{ rule }] };
  const reaches =
    source === "broker" ? [wholeRule] : [{ label: `Only ${name}`, all: [{ rule, entity }] }, wholeRule];

  const lead = useRef<HTMLButtonElement>(null);

  function take(): void {
    // The button is about to go, and would drop the focus.
    lead.current?.focus();
    void acknowledge(target, [alert.id]);
  }

  return (
    <div className="alerts-row firing" data-selected={selected || undefined}>
      <input
        type="checkbox"
        aria-label={`Select ${plainName(rule)} on ${name}`}
        checked={selected}
        readOnly
        onClick={({ shiftKey }) => onPick(shiftKey ? "extend" : "toggle")}
      />
      <SeverityBadge severity={alert.severity} />
      <button
        type="button"
        ref={lead}
        className="alerts-lead"
        title={metric === "drift" ? "Show the drift" : "Show its figures"}
        onClick={() => onOpen(alert)}
      >
        <span className="alerts-title">
          <RuleName rule={rule} />
          <span className={source === "broker" || !entity ? "muted" : "mono muted"}>{name}</span>
        </span>
        {alert.cause && <span>{fullStop(alert.cause)}</span>}
        <span className="alerts-facts">
          <span>{alert.condition}</span>
          {figure && <span>{figure} when it fired</span>}
          <Ago time={alert.fired_at} />
        </span>
      </button>
      <div className="row">
        {(metric === "dead_letters" || metric === "new_failures") && (
          <Failures target={target} queue={entity} />
        )}
        {snoozed_until !== null && (
          <Badge icon={BellOff}>
            <span>
              Snoozed for <Until time={snoozed_until} />
            </span>
          </Badge>
        )}
        {acknowledged_at === null ? (
          <Button className="button plain small" needs="alerts.acknowledge" icon={Check} onClick={take}>
            Acknowledge
          </Button>
        ) : (
          <Badge icon={Check} title={moment(acknowledged_at)}>
            <span className="truncate">Acknowledged{acknowledged_by && ` by ${acknowledged_by}`}</span>
          </Badge>
        )}
        <SnoozeMenu small target={target} reaches={reaches} />
      </div>
    </div>
  );
}

function Failures({ target, queue }: { target: Target; queue: string }): ReactElement {
  const { showFailed } = useJumps();
  // A queue that holds failed messages is not where they failed, so it would find none.
  const isOrigin = useQueues(target).data?.queues.find(({ name }) => name === queue)?.purpose === "work";
  return (
    <Button
      className="button plain small"
      icon={MailWarning}
      onClick={() => showFailed(isOrigin ? { queue } : undefined)}
    >
      Failed messages
    </Button>
  );
}
