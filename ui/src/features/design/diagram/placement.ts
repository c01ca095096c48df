// Lays saved positions over the automatic layout.

import type { Edge, Point } from "../../../api/generated";
import type { Moves } from "../history";
import type { Positions } from "../positions";
import { centreOf, type Rect } from "./geometry";
import { type Box, boxId, CARD_GAP, type Cast, LANES, type Lane, layOut } from "./layout";

export type Placement = {
  boxes: Box[];
  /** The positions to save for these moves. Every other card is pinned too, or the layout would shift around them. */
  pin: (moved: Record<string, Point>) => Moves;
  /** Positions found under a former name, to be saved under the present one before `was` is cleared. */
  inherited: Moves;
};

export function place(cast: Cast, edges: Edge[], positions: Positions): Placement {
  const formers = formerIds(cast);
  // The former name comes first: the present one may have belonged to an element that is gone.
  const saved = (id: string): Point | undefined => positions[formers.get(id) ?? id] ?? positions[id];
  const automatic = layOut(cast, edges, (party) =>
    saved(boxId("receive", party)) && !saved(boxId("send", party)) ? "receive" : "send",
  );
  const boxes = automatic.some(({ id }) => saved(id)) ? fitIn(automatic, edges, saved) : automatic;

  const inherited: Moves = {};
  for (const id of formers.keys()) {
    const [point, own] = [saved(id), positions[id]];
    if (point && (point.x !== own?.x || point.y !== own.y)) inherited[id] = point;
  }

  function pin(moved: Record<string, Point>): Moves {
    const loose = boxes.filter(({ id }) => !saved(id)).map((box) => [box.id, box] as const);
    const moves: Moves = {};
    for (const [id, { x, y }] of [...loose, ...Object.entries(moved)]) {
      for (const key of [id, formers.get(id) ?? id]) moves[key] = { x: Math.round(x), y: Math.round(y) };
    }
    return moves;
  }

  return { boxes, pin, inherited };
}

function formerIds({ topics, parties }: Cast): Map<string, string> {
  const formers = new Map<string, string>();
  function add(lane: Lane, elements: Array<{ name: string; was: string | null }>): void {
    const taken = new Set(elements.map(({ name }) => name));
    for (const { name, was } of elements) {
      if (was && !taken.has(was)) formers.set(boxId(lane, name), boxId(lane, was));
    }
  }
  add("topic", topics);
  add("send", parties);
  add("receive", parties);
  return formers;
}

/** Puts each card with no position of its own in the first gap beside a card that it is connected to. */
function fitIn(automatic: Box[], edges: Edge[], saved: (id: string) => Point | undefined): Box[] {
  const placed = new Map<string, Box>();
  const lastOfLane = new Map<Lane, Box>();
  function put(box: Box): void {
    placed.set(box.id, box);
    lastOfLane.set(box.lane, box);
  }
  for (const box of automatic) {
    const point = saved(box.id);
    if (point) put({ ...box, ...point });
  }

  const neighbours = new Map<string, string[]>(automatic.map(({ id }) => [id, []]));
  for (const { direction, party, topic } of edges) {
    neighbours.get(boxId(direction, party))?.push(boxId("topic", topic));
    neighbours.get(boxId("topic", topic))?.push(boxId(direction, party));
  }

  const loose = automatic.filter(({ id }) => !placed.has(id));
  for (const box of loose.toSorted((a, b) => Number(b.lane === "topic") - Number(a.lane === "topic"))) {
    const neighbour = neighbours.get(box.id)?.find((id) => placed.has(id));
    const anchor = neighbour ? placed.get(neighbour) : lastOfLane.get(box.lane);
    const wish = anchor && {
      x: anchor.x - LANES[anchor.lane].x + LANES[box.lane].x,
      y: centreOf(anchor).y - box.height / 2,
    };
    put(firstGap({ ...box, ...wish }, [...placed.values()]));
  }
  return automatic.map((box) => placed.get(box.id) ?? box);
}

export function firstGap<B extends Rect>(box: B, others: Rect[]): B {
  const column = others.filter(({ x, width }) => x < box.x + box.width && box.x < x + width);
  let { y } = box;
  for (const other of column.sort((a, b) => a.y - b.y)) {
    if (other.y >= y + box.height + CARD_GAP) break;
    y = Math.max(y, other.y + other.height + CARD_GAP);
  }
  return { ...box, y };
}
