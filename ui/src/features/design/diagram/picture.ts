// What there is to draw, whichever way it is drawn: as elements, in paint, or into a file.

import type { DesignView, Diagnostic, Edge } from "../../../api/generated";
import { elementId, type Link, type Named } from "../selection";
import { around, type Rect } from "./geometry";
import { BAND_WIDTH, type Box, boxId, type Cast, elementOf, LANES, type Lane, subtopicRows } from "./layout";
import { CROWD } from "./tiles";

export type Picture = { cards: Card[]; arrows: Arrow[]; titles: Title[]; bounds: Rect };

export type Card = Box & {
  /** The id of its element. */
  element: string;
  /** A topic's subtopics, or a party's patterns on this side. */
  lines: string[];
  problem: Diagnostic | undefined;
  /** How many of its distant arrows arrive and leave. */
  distant: { in: number; out: number };
};

export type Arrow = {
  id: string;
  edge: Edge;
  from: Card;
  to: Card;
  /** In a crowded picture, long arrows would cover everything. They are drawn only for a selected card. */
  distant: boolean;
};

export type Title = Rect & { lane: Lane };

export function draw(design: DesignView, boxes: Box[], edges: Edge[], everyArrow: boolean): Picture {
  const lines = linesOf(design.solution);
  const problems = new Map<string, Diagnostic>();
  for (const diagnostic of design.diagnostics) {
    const id = elementId(diagnostic.element);
    if (problems.get(id)?.severity !== "error") problems.set(id, diagnostic);
  }

  const cards = boxes.map((box): Card => {
    const element = elementId(elementOf(box));
    return {
      ...box,
      element,
      lines: lines.get(box.id) ?? [],
      problem: problems.get(element),
      distant: { in: 0, out: 0 },
    };
  });
  const byId = new Map(cards.map((card) => [card.id, card]));
  const crowded = !everyArrow && edges.length > CROWD;

  const arrows = edges.flatMap((edge): Arrow[] => {
    const [party, topic] = [
      byId.get(boxId(edge.direction, edge.party)),
      byId.get(boxId("topic", edge.topic)),
    ];
    if (!party || !topic) return [];
    const [from, to] = edge.direction === "send" ? [party, topic] : [topic, party];
    const distant = crowded && (Math.abs(from.y - to.y) > 900 || Math.abs(from.x - to.x) > 650);
    from.distant.out += Number(distant);
    to.distant.in += Number(distant);
    return [{ id: linkId(edge), edge, from, to, distant }];
  });

  const titles = titlesOf(cards);
  return { cards, arrows, titles, bounds: around([...titles, ...cards]) };
}

export function linkId({ direction, party, topic }: Link): string {
  return JSON.stringify([direction, party, topic]);
}

/** What a drag from one card to another means. Only a party and a topic can be joined. */
export function linkBetween(from: Pick<Box, "lane" | "name">, to: Pick<Box, "lane" | "name">): Link | null {
  if ((from.lane === "topic") === (to.lane === "topic")) return null;
  return from.lane === "topic"
    ? { party: to.name, direction: "receive", topic: from.name }
    : { party: from.name, direction: "send", topic: to.name };
}

/** An element and what it is connected to. */
export function neighbourhood(design: DesignView, { kind, name }: Named): { cast: Cast; edges: Edge[] } {
  const edges = design.edges.filter((edge) => (kind === "topic" ? edge.topic : edge.party) === name);
  const sides = new Set(edges.map(({ direction, party }) => boxId(direction, party)));
  const ids = new Set(edges.flatMap(({ party, topic }) => [`party:${party}`, `topic:${topic}`]));
  ids.add(`${kind}:${name}`);
  const parties = design.solution.parties
    .filter((party) => ids.has(`party:${party.name}`))
    .map((party) => ({
      ...party,
      send: sides.has(boxId("send", party.name)) ? party.send : [],
      receive: sides.has(boxId("receive", party.name)) ? party.receive : [],
    }));
  return {
    cast: { topics: design.solution.topics.filter((topic) => ids.has(`topic:${topic.name}`)), parties },
    edges,
  };
}

function linesOf({ topics, parties }: Cast): Map<string, string[]> {
  const lines = new Map(topics.map(({ name, subtopics }) => [boxId("topic", name), subtopicRows(subtopics)]));
  for (const party of parties) {
    for (const side of ["send", "receive"] as const) {
      lines.set(
        boxId(side, party.name),
        party[side].map(({ topic }) => topic),
      );
    }
  }
  return lines;
}

/** A title over each lane of each band. */
function titlesOf(cards: Card[]): Title[] {
  const y = cards.length > 0 ? around(cards).y - 44 : 0;
  const lanes = Object.keys(LANES) as Lane[];
  const bandOf = ({ x, lane }: Card): number => Math.round((x - LANES[lane].x) / BAND_WIDTH);
  const homes = cards.filter(({ lane }) => lane === "topic").map(bandOf);
  // A topic or two that were dragged aside are not a band.
  const bands = [...new Set(homes)].filter((band) => homes.filter((home) => home === band).length > 2);
  return (bands.length > 0 ? bands : [0]).flatMap((band) =>
    lanes.map((lane) => ({
      lane,
      x: band * BAND_WIDTH + LANES[lane].x,
      y,
      width: LANES[lane].width,
      height: 24,
    })),
  );
}
