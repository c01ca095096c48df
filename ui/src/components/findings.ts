// The few words for a finding where its own sentence has no room.

import type { Cause, FindingKind, HealthEvent } from "../api/generated";

export const FINDING_TITLES: Record<FindingKind, string> = {
  connections_blocked: "Connections blocked",
  memory_alarm: "Memory alarm",
  disk_alarm: "Disk alarm",
  senders_refused: "Senders refused",
  queue_full: "Queue full",
  memory_high: "Memory high",
  disk_low: "Disk low",
  queue_filling: "Queue filling",
  queue_growing: "Queue growing",
  offline: "Offline",
  node_down: "Node down",
  partition: "Network partition",
  queue_down: "Queue down",
  queue_missing: "Queue missing",
  link_down: "Link down",
  link_refused: "Link refused",
  stuck: "Stuck messages",
  no_consumer: "No consumer",
  stalled: "Stalled",
  failures: "Failed messages",
  retrying: "Retrying",
  unroutable: "Unroutable",
  descriptors_high: "Few file descriptors",
  drift: "Drift",
};

export const CAUSES: Record<Cause, string> = {
  slow_receiver: "Slow receiver",
  absent_receiver: "Absent receiver",
  dead_letters: "Dead letters",
  destination_down: "Link down",
  destination_refuses: "Link refused",
  no_route: "No way on",
};

export type Level = "warning" | "bad";

export function toneOf({ level }: HealthEvent): Level {
  return level === "error" ? "bad" : "warning";
}

/** Its queue, if it names one, is then only the largest backlog. */
export function isBrokerWide({ node, kind }: HealthEvent): boolean {
  return node !== null || kind === "connections_blocked";
}

/** Such as "full in 2 min". */
export function countdown(finding: HealthEvent): string | null {
  if (finding.seconds_left === null) return null;
  return `${isBrokerWide(finding) ? "alarm" : "full"} in ${roughly(finding.seconds_left)}`;
}

/** What becomes of its senders. */
export function sendersFate(finding: HealthEvent): string {
  if (finding.kind === "connections_blocked") return "Blocked";
  if (finding.kind === "senders_refused") return "Refused";
  if (finding.level === "warning") return "At risk";
  return isBrokerWide(finding) ? "Blocked on sending" : "Will be refused";
}

export function isAlarm({ kind }: HealthEvent): boolean {
  return kind === "memory_alarm" || kind === "disk_alarm";
}

/** The one to name first, of a list that is in order. An alarm says more than the connections that it blocks. */
export function foremost(findings: HealthEvent[]): HealthEvent | undefined {
  return findings.find(isAlarm) ?? findings[0];
}

export function roughly(seconds: number): string {
  if (seconds < 60) return `${Math.max(1, Math.round(seconds))} s`;
  if (seconds < 3600) return `${Math.round(seconds / 60)} min`;
  if (seconds < 2 * 86_400) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86_400)} d`;
}

/** When an offline broker is tried again. */
export function nextTry(at: number, now: number): string {
  return at > now ? `next try in ${roughly((at - now) / 1000)}` : "trying again";
}
