import type { Direction, Edge, Solution } from "../../../api/generated";
import type { Named } from "../selection";
import type { Rect } from "./geometry";

export type Lane = Direction | "topic";

/** A topic, or a party on one side. A party that sends and receives has two. */
export type Box = Rect & { id: string; lane: Lane; name: string };

export type Cast = Pick<Solution, "topics" | "parties">;

/**
 * Senders left, topics in the centre, receivers right, each party as level with its topics as room allows.
 * What would be one very tall strip is cut into bands, side by side. A party with no subscription yet waits
 * in the lane that `waits` gives it.
 */
export function layOut(cast: Cast, edges: Edge[], waits: (party: string) => Direction = () => "send"): Box[] {
  const { slots, members } = gather(cast, edges, waits);
  const total = slots.reduce((sum, slot) => sum + heightOf(slot), 0);
  const bands = total < TALLEST_STRIP ? 1 : Math.ceil(Math.sqrt((total * 1.2) / BAND_WIDTH));

  let [band, y] = [0, 0];
  for (const slot of slots) {
    if (y >= total / bands) [band, y] = [band + 1, 0];
    slot.band = band;
    slot.centre = y + heightOf(slot) / 2;
    y += heightOf(slot);
  }

  function lane(direction: Direction): Box[] {
    const byBand = Array.from({ length: band + 1 }, (): Array<{ name: string; centre: number }> => []);
    for (const { name, home, topics } of members[direction]) {
      const near = topics.filter(
        (slot) => slot.band === home.band && Math.abs(slot.centre - home.centre) < PULL,
      );
      byBand[home.band]?.push({ name, centre: mean([home, ...near.filter((slot) => slot !== home)]) });
    }
    return byBand.flatMap((wishes, index) => {
      wishes.sort((a, b) => a.centre - b.centre);
      const centres = spread(
        wishes.map(({ centre }) => centre),
        PARTY_PITCH,
      );
      return wishes.map(({ name }, row) => box(direction, name, index, centres[row] ?? 0, PARTY_HEIGHT));
    });
  }

  const topics = slots.flatMap(({ topic, band, centre, height }) =>
    topic === null ? [] : [box("topic", topic, band, centre, height)],
  );
  return [...lane("send"), ...topics, ...lane("receive")];
}

export const LANES: Record<Lane, { title: string; x: number; width: number }> = {
  send: { title: "Senders", x: 0, width: 156 },
  topic: { title: "Topics", x: 228, width: 156 },
  receive: { title: "Receivers", x: 528, width: 204 },
};

export const BAND_WIDTH = 1000;
export const SUBTOPIC_HEIGHT = 22;
export const TOPIC_HEIGHT = 40;
export const PARTY_HEIGHT = 64;
export const CARD_GAP = 22;
const SUBTOPIC_ROWS = 6;
const TOPIC_GAP = 40;
const PARTY_PITCH = PARTY_HEIGHT + CARD_GAP;
const TALLEST_STRIP = 4000;
/** A topic further than this from a party's home does not draw the party towards it. */
const PULL = 800;

export function boxId(lane: Lane, name: string): string {
  return `${lane}:${name}`;
}

export function elementOf({ lane, name }: Pick<Box, "lane" | "name">): Named {
  return { kind: lane === "topic" ? "topic" : "party", name };
}

/** The lines of a topic's card. */
export function subtopicRows(subtopics: string[]): string[] {
  if (subtopics.length <= SUBTOPIC_ROWS) return subtopics;
  return [...subtopics.slice(0, SUBTOPIC_ROWS - 1), `and ${subtopics.length - SUBTOPIC_ROWS + 1} more`];
}

/** A row of the layout: a topic, with room for the parties that are at home beside it. */
type Slot = { topic: string | null; height: number; band: number; centre: number } & Record<
  Direction,
  number
>;
type Member = { name: string; home: Slot; topics: Slot[] };

function gather(
  { topics, parties }: Cast,
  edges: Edge[],
  waits: (party: string) => Direction,
): { slots: Slot[]; members: Record<Direction, Member[]> } {
  const slot = (topic: string | null, height: number): Slot => ({
    topic,
    height,
    band: 0,
    centre: 0,
    send: 0,
    receive: 0,
  });
  const byTopic = new Map(
    topics.map(({ name, subtopics }) => {
      const rows = subtopicRows(subtopics).length;
      return [name, slot(name, TOPIC_HEIGHT + (rows > 0 ? rows * SUBTOPIC_HEIGHT + 12 : 0))];
    }),
  );
  const used = new Map<string, Slot[]>();
  for (const { direction, party, topic } of edges) {
    const [id, target] = [boxId(direction, party), byTopic.get(topic)];
    if (target) used.set(id, [...(used.get(id) ?? []), target]);
  }

  const slots = [...byTopic.values()];
  const members: Record<Direction, Member[]> = { send: [], receive: [] };
  for (const party of parties) {
    const sides = (["send", "receive"] as const).filter((side) => party[side].length > 0);
    for (const side of sides.length > 0 ? sides : [waits(party.name)]) {
      const topics = used.get(boxId(side, party.name)) ?? [];
      const home = topics.toSorted((a, b) => a[side] - b[side])[0] ?? slot(null, 0);
      if (home.topic === null) slots.push(home);
      home[side] += 1;
      members[side].push({ name: party.name, home, topics });
    }
  }
  return { slots, members };
}

function heightOf({ height, send, receive }: Slot): number {
  return Math.max(height + TOPIC_GAP, Math.max(send, receive, 1) * PARTY_PITCH);
}

function box(lane: Lane, name: string, band: number, centre: number, height: number): Box {
  const { x, width } = LANES[lane];
  return {
    id: boxId(lane, name),
    lane,
    name,
    x: band * BAND_WIDTH + x,
    y: Math.round(centre - height / 2),
    width,
    height,
  };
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

function mean(slots: Slot[]): number {
  return slots.reduce((sum, { centre }) => sum + centre, 0) / slots.length;
}
