// How severities, sources, entities and times read throughout the view.

import { Info, type LucideIcon, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { AlertSeverity, Source } from "../../api/generated";
import { Badge, type Tone } from "../../components/Badge";
import { age, lapse, moment } from "../../components/format";
import { useNow } from "../../components/time";

export const SEVERITIES: Record<AlertSeverity, { label: string; tone: Tone; icon: LucideIcon }> = {
  info: { label: "Info", tone: "accent", icon: Info },
  warning: { label: "Warning", tone: "warning", icon: TriangleAlert },
  critical: { label: "Critical", tone: "bad", icon: OctagonAlert },
};

/** Higher is worse. */
export function gravity(severity: string): number {
  return Object.keys(SEVERITIES).indexOf(severity);
}

export const SOURCES: Record<Source, string> = {
  queue: "Queue",
  exchange: "Exchange",
  node: "Node",
  broker: "Broker",
};

export function SeverityBadge({ severity }: { severity: AlertSeverity }): ReactElement {
  const { label, tone, icon } = SEVERITIES[severity];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

/** A private rule, and the channel of a subscription, are named `name@user`. The engine shows only one's own. */
export function plainName(name: string): string {
  return name.replace(/@.*/s, "");
}

export function markedName(rule: string): string {
  return rule.includes("@") ? `${plainName(rule)} (private)` : rule;
}

export function RuleName({ rule }: { rule: string }): ReactElement {
  return (
    <>
      <strong>{plainName(rule)}</strong>
      {rule.includes("@") && <Badge title="Only you see this rule">Private</Badge>}
    </>
  );
}

export function entityName({ source, entity }: { source: Source; entity: string }): string {
  return source === "broker" ? "the broker" : entity || "the default exchange";
}

export function Ago({ time }: { time: number }): ReactElement {
  return (
    <time className="muted" title={moment(time)}>
      {age(time, useNow())}
    </time>
  );
}

/** The time that is left. */
export function Until({ time }: { time: number }): ReactElement {
  const seconds = Math.max(0, time - useNow()) / 1000;
  return <time title={moment(time)}>{lapse(seconds < 60 ? seconds : Math.round(seconds / 60) * 60)}</time>;
}
