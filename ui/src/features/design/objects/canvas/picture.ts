// What there is to draw, whether as elements or in paint.

import type { Hazard, LinkKind, ObjectLink, ObjectNode } from "../../../../api/generated";
import { around, type Curve, curve, type Rect } from "../../diagram/geometry";
import { CROWD, type Tile } from "../../diagram/tiles";
import { elementId } from "../../selection";
import type { Estate } from "../estate";

export type Picture = { cards: Card[]; arrows: Arrow[]; bounds: Rect };

export type Card = Tile & {
  node: ObjectNode;
  hazards: Hazard[] | undefined;
  /** How many of its distant arrows arrive and leave. */
  distant: { in: number; out: number };
};

/** A distant arrow is drawn only while something points it out. */
export type Arrow = { id: string; link: ObjectLink; from: Card; to: Card; distant: boolean };

/** `boxes` go by the places of the graph's nodes. One with no box is left out. */
export function draw(
  { graph, hazards }: Estate,
  boxes: Array<Rect | undefined>,
  everyArrow: boolean,
): Picture {
  const placed = graph.nodes.map((node, place): Card | undefined => {
    const [box, id] = [boxes[place], elementId(node)];
    const distant = { in: 0, out: 0 };
    return box && { ...box, id, element: id, name: node.name, node, hazards: hazards.get(id), distant };
  });
  const crowded = !everyArrow && graph.links.length > CROWD;
  const arrows = graph.links.flatMap((link): Arrow[] => {
    const [from, to] = [placed[link.from], placed[link.to]];
    if (!from || !to) return [];
    const distant = crowded && Math.max(Math.abs(from.x - to.x), Math.abs(from.y - to.y)) > FAR;
    from.distant.out += Number(distant);
    to.distant.in += Number(distant);
    return [{ id: arrowId(link.kind, from.id, to.id), link, from, to, distant }];
  });
  const cards = placed.filter((card) => card !== undefined);
  return { cards, arrows, bounds: cards.length > 0 ? around(cards) : { x: 0, y: 0, width: 1, height: 1 } };
}

const FAR = 1000;

export function arrowId(kind: LinkKind, from: string, to: string): string {
  return JSON.stringify([kind, from, to]);
}

/** One that leads back along its row sags, or it would be hidden behind its own cards. */
export function lineOf({ from, to }: Arrow): Curve {
  const [start, a, b, end] = curve(from, to);
  const sag = end.x < start.x && Math.abs(end.y - start.y) < from.height ? from.height + 4 : 0;
  return [start, { ...a, y: a.y + sag }, { ...b, y: b.y + sag }, end];
}

/** Whether a drag from one to the other offers a binding. What Harebell designs is bound by its design alone. */
export function joins({ node: from }: Card, { node: to }: Card): boolean {
  return from !== to && isSource(from) && isBindable(to);
}

export function isSource(node: ObjectNode): boolean {
  return node.kind === "exchange" && isBindable(node);
}

function isBindable({ standing }: ObjectNode): boolean {
  return standing === "listed" || standing === "built_in";
}
