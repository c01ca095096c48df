// What the current group's broker adds to the picture. It changes every poll; the layout does not.

import type { Health, HealthEvent, HealthState, QueueRow, Step } from "../../../api/generated";
import { foremost, isBrokerWide, type Level } from "../../../components/findings";
import { type LinkSum, sumUp } from "../../../components/LinkBadge";
import { boxId } from "./layout";
import { linkId } from "./picture";
import { type Pressure, pressures } from "./pressure";

/** Plain objects and arrays throughout, so that what a poll leaves alone can keep its identity. */
export type Live = {
  cards: Record<string, CardFacts>;
  arrows: Record<string, ArrowFacts>;
  /** The cards and arrows that are in trouble, which is all that paint can show. */
  tones: Record<string, Level>;
  /** The steps that would undo changes made on the broker. */
  drift: Step[];
  /** The first of the findings that have no card, and how many more there are. */
  elsewhere: { finding: HealthEvent; more: number } | null;
  /** When the numbers were read, if the broker has since stopped answering. */
  staleSince: number | null;
};

export type CardFacts = {
  health?: { state: HealthState; reason: string };
  pressure?: Pressure;
  /** A topic's. */
  rate?: number;
  /** Those that take a topic out of the group. */
  links?: LinkSum;
  /** A receiver's own queues, and those that hold their messages during a replacement. */
  backlog?: { queues: string[]; total: number | null; consumers: number | null };
  failed?: number;
  /** Its design has changed since it was deployed. */
  undeployed?: boolean;
  drift?: Step[];
};

export type ArrowFacts = { rate?: number; queue?: string; pressure?: Pressure };

export type Readings = {
  health: Health | undefined;
  queues: QueueRow[];
  failures: Map<string, number>;
  changes: Step[];
  drift: Step[];
  staleSince: number | null;
};

export const NOTHING_LIVE: Live = {
  cards: {},
  arrows: {},
  tones: {},
  drift: [],
  elsewhere: null,
  staleSince: null,
};

export function liveFrom({ health, queues, failures, changes, drift, staleSince }: Readings): Live {
  const live: Live = { cards: {}, arrows: {}, tones: {}, drift, elsewhere: null, staleSince };
  const isStale = staleSince !== null;
  const card = (id: string): CardFacts => entry(live.cards, id);

  for (const { name, owner, total, consumers } of queues) {
    if (!owner?.party || (owner.role !== "party" && owner.role !== "holding")) continue;
    const facts = card(boxId("receive", owner.party));
    const before = facts.backlog ?? { queues: [], total: 0, consumers: 0 };
    facts.backlog = {
      queues: [...before.queues, name],
      total: plus(before.total, total),
      consumers: plus(before.consumers, consumers),
    };
    const link = linkId({ direction: "receive", party: owner.party, topic: owner.topic });
    if (owner.role === "party") entry(live.arrows, link).queue = name;
  }
  for (const [party, failed] of failures) {
    const receiver = card(boxId("receive", party));
    receiver.failed = failed;
    // What a queue refused is its sender's failure, and a party that only sends has no other card.
    if (!receiver.backlog) card(boxId("send", party)).failed = failed;
  }
  for (const id of changes.flatMap(boxOf)) card(id).undeployed = true;
  for (const step of drift) for (const id of boxOf(step)) card(id).drift = [...(card(id).drift ?? []), step];
  if (!health) return live;

  for (const edge of health.edges) if (edge.rate !== null) entry(live.arrows, linkId(edge)).rate = edge.rate;
  for (const { kind, name, state, reason, rate } of health.endpoints) {
    if (kind === "topic" && rate !== null) card(boxId("topic", name)).rate = rate;
    // An old number can be marked as old, but an old verdict would mislead.
    if (isStale || state === "unknown" || (kind !== "topic" && kind !== "party")) continue;
    for (const lane of kind === "topic" ? (["topic"] as const) : (["send", "receive"] as const)) {
      card(boxId(lane, name)).health = { state, reason };
      if (state === "failed" || state === "degraded")
        live.tones[boxId(lane, name)] = state === "failed" ? "bad" : "warning";
    }
  }
  if (isStale) return live;

  for (const topic of new Set(health.links.map((row) => row.topic)))
    card(boxId("topic", topic)).links = sumUp(health.links.filter((row) => row.topic === topic));
  const found = pressures(health.findings, health.edges);
  for (const [id, pressure] of found.cards) card(id).pressure = pressure;
  for (const [id, pressure] of found.arrows) entry(live.arrows, id).pressure = pressure;
  for (const [id, { tone }] of [...found.cards, ...found.arrows])
    if (live.tones[id] !== "bad") live.tones[id] = tone;
  return { ...live, elsewhere: elsewhereIn(health) };
}

function elsewhereIn({ findings, endpoints }: Health): Live["elsewhere"] {
  const topics = new Set<string | null>(
    endpoints.flatMap(({ kind, name }) => (kind === "topic" ? name : [])),
  );
  // Drift has a note of its own.
  const homeless = findings.filter(
    (it) => it.kind !== "drift" && (isBrokerWide(it) || !topics.has(it.topic)),
  );
  const finding = foremost(homeless);
  return finding ? { finding, more: homeless.length - 1 } : null;
}

function plus(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

function boxOf({ party, topic }: Step): string[] {
  if (party !== null) return [boxId("receive", party)];
  return topic === null ? [] : [boxId("topic", topic)];
}

function entry<T extends object>(record: Record<string, Partial<T>>, id: string): Partial<T> {
  record[id] ??= {};
  return record[id];
}
