// Where on the picture each finding is shown, and in which words.

import type { EdgeRate, FindingKind, HealthEvent } from "../../../api/generated";
import {
  CAUSES,
  countdown,
  FINDING_TITLES,
  isAlarm,
  isBrokerWide,
  type Level,
  sendersFate,
  toneOf,
} from "../../../components/findings";
import { capital } from "../../../components/format";
import { boxId } from "./layout";
import { linkId } from "./picture";

export type Pressure = { tone: Level; label: string; about: string };

type Found = Map<string, Pressure>;

/** By the id of each card and arrow. The findings come with the worst first. */
export function pressures(findings: HealthEvent[], edges: EdgeRate[]): { cards: Found; arrows: Found } {
  const [cards, arrows]: [Found, Found] = [new Map(), new Map()];
  const alarm = findings.find(isAlarm);
  for (const finding of findings) {
    const { flow, cause, party, topic, senders } = finding;
    if (isBrokerWide(finding)) {
      const label = wideLabel(finding, alarm);
      const held = new Set(senders);
      for (const edge of held.size > 0 ? edges : []) {
        if (edge.direction !== "send" || !held.has(edge.party)) continue;
        put(cards, boxId("send", edge.party), finding, label);
        put(arrows, linkId(edge), finding, label);
      }
    } else if (topic !== null && (flow || cause)) {
      const source = party === null ? boxId("topic", topic) : boxId("receive", party);
      put(cards, source, finding, joined(cause && CAUSES[cause], countdown(finding) ?? STAGES[finding.kind]));
      if (!flow) continue;
      const label = TOPIC_STAGES[finding.kind] ?? FINDING_TITLES[finding.kind];
      put(cards, boxId("topic", topic), finding, label);
      if (party !== null) put(arrows, linkId({ direction: "receive", party, topic }), finding, label);
      for (const sender of senders) {
        put(cards, boxId("send", sender), finding, sendersFate(finding));
        put(arrows, linkId({ direction: "send", party: sender, topic }), finding, sendersFate(finding));
      }
    }
  }

  for (const finding of findings.filter(isBrokerWide)) {
    const { party, cause } = finding;
    if (party === null) continue;
    // What an alarm says of a receiver includes what its own warning does.
    const id = boxId("receive", party);
    if (cards.get(id)?.tone === "warning" && isAlarm(finding)) cards.delete(id);
    put(cards, id, finding, joined(cause && CAUSES[cause], "largest backlog"), "warning");
  }
  return { cards, arrows };
}

function put(found: Found, id: string, finding: HealthEvent, label: string, tone = toneOf(finding)): void {
  if (!found.has(id)) found.set(id, { tone, label, about: `${finding.text}.\n${finding.advice}` });
}

const STAGES: Partial<Record<FindingKind, string>> = {
  senders_refused: "queue full",
  queue_full: "queue full",
  queue_filling: "queue filling",
  queue_growing: "queue growing",
  stalled: "stalled",
};

const TOPIC_STAGES: Partial<Record<FindingKind, string>> = {
  senders_refused: "Refusing",
  queue_full: "Full",
  queue_filling: "Filling",
  queue_growing: "Backing up",
};

function wideLabel(finding: HealthEvent, alarm: HealthEvent | undefined): string {
  const title = FINDING_TITLES[finding.kind];
  if (finding.kind !== "connections_blocked") return joined(title, countdown(finding));
  return joined("Blocked", alarm && FINDING_TITLES[alarm.kind].toLowerCase());
}

function joined(...parts: Array<string | null | undefined>): string {
  return capital(parts.filter(Boolean).join(" · "));
}
