import type { Direction, Edge, Element, Solution } from "../../../api/generated";

export type Lane = Direction | "topic";

export type Box = {
  id: string;
  lane: Lane;
  name: string;
  x: number;
  y: number;
  width: number;
  height: number;
};

/** Senders left, topics in the centre, receivers right, each party as level with its topics as room allows. */
export function layOut({ topics, parties }: Solution, edges: Edge[]): Box[] {
  const centres = new Map<string, number>();
  let y = 0;
  const topicBoxes = topics.map(({ name, subtopics }) => {
    const rows = Math.min(subtopics.length, SUBTOPIC_ROWS);
    const placed = box("topic", name, y, TOPIC_HEIGHT + (rows > 0 ? rows * SUBTOPIC_HEIGHT + 13 : 0));
    centres.set(name, y + placed.height / 2);
    y += placed.height + TOPIC_GAP;
    return placed;
  });

  const pulls = new Map<string, number[]>();
  for (const { direction, party, topic } of edges) {
    const id = boxId(direction, party);
    pulls.set(id, [...(pulls.get(id) ?? []), centres.get(topic) ?? 0]);
  }

  function lane(direction: Direction, members: Array<{ name: string }>): Box[] {
    const wishes = members
      .map(({ name }) => ({ name, centre: mean(pulls.get(boxId(direction, name)) ?? [y]) }))
      .toSorted((a, b) => a.centre - b.centre);
    const placed = spread(
      wishes.map(({ centre }) => centre),
      PARTY_HEIGHT + PARTY_GAP,
    );
    return wishes.map(({ name }, index) =>
      box(direction, name, (placed[index] ?? 0) - PARTY_HEIGHT / 2, PARTY_HEIGHT),
    );
  }

  // A party with no subscription yet waits among the senders.
  const senders = parties.filter(({ send, receive }) => send.length > 0 || receive.length === 0);
  const receivers = parties.filter(({ receive }) => receive.length > 0);
  return [...lane("send", senders), ...topicBoxes, ...lane("receive", receivers)];
}

export const LANES: Record<Lane, { title: string; x: number; width: number }> = {
  send: { title: "Senders", x: 0, width: 148 },
  topic: { title: "Topics", x: 212, width: 156 },
  receive: { title: "Receivers", x: 528, width: 204 },
};

export const SUBTOPIC_ROWS = 6;
const SUBTOPIC_HEIGHT = 22;
const TOPIC_HEIGHT = 40;
const TOPIC_GAP = 104;
const PARTY_HEIGHT = 64;
const PARTY_GAP = 28;

export function boxId(lane: Lane, name: string): string {
  return `${lane}:${name}`;
}

export function elementOf({ lane, name }: Box): Element {
  return { kind: lane === "topic" ? "topic" : "party", name };
}

function box(lane: Lane, name: string, y: number, height: number): Box {
  return { id: boxId(lane, name), lane, name, x: LANES[lane].x, y, width: LANES[lane].width, height };
}

/** Moves ascending positions `pitch` apart: neighbours that collide form a run, centred on their mean. */
function spread(wishes: number[], pitch: number): number[] {
  const runs: Array<{ centre: number; size: number }> = [];
  for (const wish of wishes) {
    let run = { centre: wish, size: 1 };
    for (let last = runs.at(-1); last; last = runs.at(-1)) {
      const size = last.size + run.size;
      if (run.centre - last.centre >= (size * pitch) / 2) break;
      run = { centre: (last.centre * last.size + run.centre * run.size) / size, size };
      runs.pop();
    }
    runs.push(run);
  }
  return runs.flatMap(({ centre, size }) =>
    Array.from({ length: size }, (_, index) => centre + (index - (size - 1) / 2) * pitch),
  );
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
