import type { Point } from "../../../api/generated";
import { centreOf, type Rect } from "./geometry";

export const ARROW_KEYS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The card that an arrow key leads to: ahead, and as little to the side as may be. */
export function nextCard<C extends Rect>(cards: C[], from: C, way: Point): C | undefined {
  const start = centreOf(from);
  return least(cards, (card) => {
    const { x, y } = centreOf(card);
    const ahead = (x - start.x) * way.x + (y - start.y) * way.y;
    const aside = Math.abs((x - start.x) * way.y + (y - start.y) * way.x);
    return ahead > 30 ? ahead + aside * (way.x === 0 ? 4 : 1) : Infinity;
  });
}

export function least<T>(items: T[], cost: (item: T) => number): T | undefined {
  let [best, lowest]: [T | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const value = cost(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}
