import type { Point } from "../../../api/generated";

export type Rect = Point & { width: number; height: number };

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

export function contains(outer: Rect, inner: Rect): boolean {
  const { x, y, width, height } = outer;
  return (
    inner.x >= x && inner.y >= y && inner.x + inner.width <= x + width && inner.y + inner.height <= y + height
  );
}

export function grown({ x, y, width, height }: Rect, sideways: number, upright = sideways): Rect {
  return { x: x - sideways, y: y - upright, width: width + 2 * sideways, height: height + 2 * upright };
}

export function between(a: Point, b: Point): Rect {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x),
    height: Math.abs(a.y - b.y),
  };
}

/** The smallest that holds them all. There must be at least one. */
export function around(rects: Rect[]): Rect {
  const [least, most] = [
    { x: Infinity, y: Infinity },
    { x: -Infinity, y: -Infinity },
  ];
  for (const { x, y, width, height } of rects) {
    least.x = Math.min(least.x, x);
    least.y = Math.min(least.y, y);
    most.x = Math.max(most.x, x + width);
    most.y = Math.max(most.y, y + height);
  }
  return between(least, most);
}

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** The line of an arrow: its start, two control points, and where its head begins. */
export type Curve = [Point, Point, Point, Point];

export const HEAD = { length: 7, half: 4 };

/** From the right side of one rectangle to the left side of another. */
export function curve(from: Rect, to: Rect): Curve {
  const start = { x: from.x + from.width, y: from.y + from.height / 2 };
  const end = { x: to.x - HEAD.length - 1, y: to.y + to.height / 2 };
  const run = end.x - start.x;
  const reach = run >= 0 ? Math.max(run / 2, 16) : Math.min(60 - run / 4, 160);
  return [start, { x: start.x + reach, y: start.y }, { x: end.x - reach, y: end.y }, end];
}

export function curvePath([a, b, c, d]: Curve): string {
  return `M${a.x},${a.y} C${b.x},${b.y} ${c.x},${c.y} ${d.x},${d.y}`;
}

export function headPath([, , , { x, y }]: Curve): string {
  return `M${x},${y - HEAD.half} l${HEAD.length},${HEAD.half} l${-HEAD.length},${HEAD.half} z`;
}

export function middleOf([start, , , end]: Curve): Point {
  return centreOf(between(start, end));
}

/** `part` runs from 0 at the start to 1 at the end. */
export function pointOn([a, b, c, d]: Curve, part: number): Point {
  const rest = 1 - part;
  const along = (axis: "x" | "y"): number =>
    rest ** 3 * a[axis] + 3 * rest * part * (rest * b[axis] + part * c[axis]) + part ** 3 * d[axis];
  return { x: along("x"), y: along("y") };
}
