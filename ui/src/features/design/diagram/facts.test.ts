import { replaceEqualDeep } from "@tanstack/react-query";
import { expect, test } from "vitest";
import type { EdgeRate, Health, HealthEvent } from "../../../api/generated";
import { type Live, liveFrom } from "./facts";
import { linkId } from "./picture";

const SENT: EdgeRate = { party: "Writer", direction: "send", topic: "Letters", rate: null };
const RECEIVED: EdgeRate = { party: "Reader", direction: "receive", topic: "Letters", rate: 4 };

function finding(more: Partial<HealthEvent>): HealthEvent {
  return {
    ...{ kind: "queue_growing", level: "warning", flow: true, text: "", advice: "", senders: [] },
    ...{ cause: "slow_receiver", queue: "Letters.Reader", topic: "Letters", party: "Reader" },
    ...{ exchange: null, node: null, seconds_left: null, started_at: 0, ended_at: null },
    ...more,
  };
}

function live(findings: HealthEvent[], edges = [SENT, RECEIVED], staleSince: number | null = null): Live {
  const counts = { connections: 0, hosts: [], errors: 0, warnings: 0 };
  const health: Health = {
    ...{ observed_at: 0, state: "running", offline: null, findings, finding_count: findings.length, edges },
    links: [],
    endpoints: [{ kind: "topic", name: "Letters", state: "running", reason: "", rate: 4, ...counts }],
  };
  return liveFrom({ health, queues: [], failures: new Map(), changes: [], drift: [], staleSince });
}

const labels = ({ cards }: Live): string[] =>
  Object.entries(cards).flatMap(([id, { pressure }]) =>
    pressure ? `${id} ${pressure.tone} ${pressure.label}` : [],
  );

test("a warning says how long is left", () => {
  const shown = live([finding({ kind: "queue_filling", senders: ["Writer"], seconds_left: 130 })]);
  expect(labels(shown).sort()).toEqual([
    "receive:Reader warning Slow receiver · full in 2 min",
    "send:Writer warning At risk",
    "topic:Letters warning Filling",
  ]);
  expect(shown.elsewhere).toBeNull();
});

test("an alarm blocks the senders, and only suspects the largest backlog", () => {
  const shown = live([
    finding({ kind: "connections_blocked", level: "error", senders: ["Writer"] }),
    finding({ kind: "memory_alarm", level: "error", senders: ["Writer"], node: "rabbit@a" }),
  ]);
  expect(labels(shown).sort()).toEqual([
    "receive:Reader warning Slow receiver · largest backlog",
    "send:Writer bad Blocked · memory alarm",
  ]);
  expect(shown.tones[linkId(SENT)]).toBe("bad");
  expect(shown.elsewhere).toMatchObject({ finding: { kind: "memory_alarm" }, more: 1 });
});

test("an unknown rate is left out, and stale numbers have no verdict", () => {
  const shown = live([finding({})], undefined, 1);
  expect(shown.arrows).toEqual({ [linkId(RECEIVED)]: { rate: 4 } });
  expect(shown.cards).toEqual({ "topic:Letters": { rate: 4 } });
});

test("a new rate leaves the other facts the same objects, so that they are not rendered again", () => {
  const before = live([finding({})]);
  const after = replaceEqualDeep(before, live([finding({})], [SENT, { ...RECEIVED, rate: 5 }]));
  expect(after.arrows[linkId(RECEIVED)]?.rate).toBe(5);
  expect(after.cards).toBe(before.cards);
  expect(after.tones).toBe(before.tones);
});

test("a party that only sends shows its failures too", () => {
  const failures = new Map([["Writer", 2]]);
  const shown = liveFrom({
    health: undefined,
    queues: [],
    failures,
    changes: [],
    drift: [],
    staleSince: null,
  });
  expect(shown.cards["send:Writer"]).toEqual({ failed: 2 });
});
