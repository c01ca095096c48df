// What the cards and arrows of both canvases have in common.

import type { Point } from "../../../api/generated";
import { grown, overlaps, type Rect } from "./geometry";

export type Tile = Rect & {
  id: string;
  name: string;
  /** The id of its element. */
  element: string;
};

export type Drawing<C extends Tile> = { cards: C[]; arrows: Array<{ from: C; to: C }> };

/** With more arrows than this, long ones would cover everything. */
export const CROWD = 150;

/** The picture while some cards are being dragged. What does not move stays the same object. */
export function withMoves<P extends Drawing<Tile>>(picture: P, moves: Record<string, Point>): P {
  const moved = new Map<Tile, Tile>();
  for (const card of picture.cards) if (moves[card.id]) moved.set(card, { ...card, ...moves[card.id] });
  const now = (card: Tile): Tile => moved.get(card) ?? card;
  return {
    ...picture,
    cards: [...picture.cards.filter((card) => !moved.has(card)), ...moved.values()],
    arrows: picture.arrows.map((arrow) =>
      moved.has(arrow.from) || moved.has(arrow.to)
        ? { ...arrow, from: now(arrow.from), to: now(arrow.to) }
        : arrow,
    ),
  };
}

/** The card under the point, or else one within `slack` of it. */
export function cardAt<C extends Tile>(cards: C[], point: Point, slack = 0): C | undefined {
  const spot = { ...point, width: 0, height: 0 };
  const near = grown(spot, slack);
  return cards.findLast((card) => overlaps(card, spot)) ?? cards.findLast((card) => overlaps(card, near));
}
