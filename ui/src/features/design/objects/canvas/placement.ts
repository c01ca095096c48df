// Turns the engine's grid into boxes, with saved positions laid over it.

import type { ObjectGraph, Point } from "../../../../api/generated";
import { around, type Rect } from "../../diagram/geometry";
import { objectKey } from "../../diagram/layoutKeys";
import { firstGap } from "../../diagram/placement";
import type { Moves } from "../../history";
import type { Positions } from "../../positions";
import { elementId } from "../../selection";

/** objects.css knows the card's height. */
const CARD = { width: 180, height: 56 };
const CELL = { width: 312, height: 84 };
/** Finding a gap for each of more new cards than this would be slow, and would scatter them. */
const FEW = 100;

export type Placement = {
  boxes: Rect[];
  /** The positions to save for these moves. Every other card is pinned too, or the layout would shift around them. */
  pin: (moved: Record<string, Point>) => Moves;
};

export function place(graph: ObjectGraph, positions: Positions): Placement {
  const keys = graph.nodes.map((node) => objectKey(elementId(node)));
  const automatic = graph.nodes.map(({ column, row }) => cell(column, row));
  const saved = keys.map((key) => positions[key] && { ...CARD, ...positions[key] });
  const boxes = saved.some(Boolean) ? fitIn(graph, automatic, saved) : automatic;

  function pin(moved: Record<string, Point>): Moves {
    const moves: Moves = {};
    const put = (key: string, { x, y }: Point): void => {
      moves[key] = { x: Math.round(x), y: Math.round(y) };
    };
    for (const [place, key] of keys.entries()) if (!saved[place]) put(key, boxes[place] as Rect);
    for (const [id, point] of Object.entries(moved)) put(objectKey(id), point);
    return moves;
  }

  return { boxes, pin };
}

function cell(column: number, row: number): Rect {
  return { ...CARD, x: column * CELL.width, y: row * CELL.height };
}

function fitIn(graph: ObjectGraph, automatic: Rect[], saved: Array<Rect | undefined>): Rect[] {
  const taken = saved.filter((box) => box !== undefined);
  if (automatic.length - taken.length > FEW) {
    const { y, height } = around(taken);
    return automatic.map((box, place) => saved[place] ?? { ...box, y: box.y + y + height + CELL.height });
  }
  return automatic.map((box, place) => {
    if (saved[place]) return saved[place];
    const source = saved[graph.links.find(({ from, to }) => to === place && saved[from])?.from ?? -1];
    const fitted = firstGap(source ? { ...source, x: source.x + CELL.width } : box, taken);
    taken.push(fitted);
    return fitted;
  });
}

/** Boxes for one node, for all that feeds it to its left, and for all that it leads to on its right. */
export function neighbourhood({ nodes, links }: ObjectGraph, centre: number): Array<Rect | undefined> {
  const [onward, back] = [nodes.map((): number[] => []), nodes.map((): number[] => [])];
  for (const { from, to } of links) {
    onward[from]?.push(to);
    back[to]?.push(from);
  }
  const boxes: Array<Rect | undefined> = [];
  boxes[centre] = cell(0, 0);

  function next(last: number[], ways: number[][], column: number): number[] {
    const found = [...new Set(last.flatMap((place) => ways[place] ?? []))].filter((place) => !boxes[place]);
    for (const [row, place] of found.entries()) boxes[place] = cell(column, row - (found.length - 1) / 2);
    return found;
  }

  // Both ways take a step in turn, so that a card in a cycle stands on the side where it is nearer.
  let [left, right] = [[centre], [centre]];
  for (let step = 1; left.length + right.length > 0; step++) {
    right = next(right, onward, step);
    left = next(left, back, -step);
  }
  return boxes;
}
