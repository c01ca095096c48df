import { AppWindow, Hash, Inbox, type LucideIcon, Split } from "lucide-react";
import { useHealth } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Endpoint, EndpointDetail, EndpointKind, HealthEvent } from "../../../api/generated";
import { type Reading, useReading } from "../../../api/readings";
import type { RuleSeed } from "../../../components/jumps";

export const KINDS: Record<EndpointKind, { word: string; icon: LucideIcon }> = {
  topic: { word: "Topic", icon: Hash },
  party: { word: "Party", icon: AppWindow },
  queue: { word: "Queue", icon: Inbox },
  exchange: { word: "Exchange", icon: Split },
};

export function endpointKey({ kind, name }: Endpoint): string {
  return `${kind}:${name}`;
}

export function eventKey({ kind, node, queue, exchange, started_at }: HealthEvent): string {
  return JSON.stringify([kind, node ?? queue ?? exchange, started_at]);
}

/** An offline broker is its `error`. The events are then still known, but not the queues or the connections. */
export function useEndpoint(target: Target, { kind, name }: Endpoint): Reading<EndpointDetail> {
  const detail = useReading("health.endpoint", { ...target, endpoint: { kind, name } }, { every: 2000 });
  const offline = useHealth(target).data?.offline;
  return { ...detail, error: detail.error ?? offline?.error };
}

/** The narrowest endpoint that an event is about. */
export function subjectOf({ party, topic, queue, exchange }: HealthEvent): Endpoint | null {
  if (party !== null) return { kind: "party", name: party };
  if (topic !== null) return { kind: "topic", name: topic };
  if (queue !== null) return { kind: "queue", name: queue };
  return exchange === null ? null : { kind: "exchange", name: exchange };
}

export function seedOf({ kind, name }: Endpoint): RuleSeed {
  if (kind === "topic") return { source: "queue", topic: name };
  return kind === "party" ? { source: "queue", party: name } : { source: kind, entity: name };
}
