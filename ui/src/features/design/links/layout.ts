// Groups in columns, from where messages start to where they end, with each link as a box between its two groups.

import type { Link } from "../../../api/generated";
import type { Rect } from "../diagram/geometry";

export type Layout = { groups: Map<string, Rect>; links: Map<string, Rect>; width: number; height: number };

const GROUP = { width: 156, height: 84 };
const LINK = { width: 196, height: 84 };
const [GAP, ROW] = [44, 104];

export function layOut(links: Link[]): Layout {
  const depths = depthsOf(links);
  const depth = (group: string): number => depths.get(group) ?? 0;
  /** From left to right, whichever way the link runs. */
  const ends = ({ from, to }: Link): [string, string] => (depth(from) <= depth(to) ? [from, to] : [to, from]);
  const layout: Layout = { groups: new Map(), links: new Map(), width: 0, height: 0 };

  function stack(into: Map<string, Rect>, wishes: Array<[string, number]>, box: Omit<Rect, "y">): void {
    let free = 0;
    for (const [name, wish] of wishes.toSorted((a, b) => a[1] - b[1])) {
      const y = Math.max(free, wish);
      into.set(name, { ...box, y });
      free = y + ROW;
      layout.width = Math.max(layout.width, box.x + box.width);
      layout.height = Math.max(layout.height, y + box.height);
    }
  }

  for (let column = 0; column <= Math.max(...depths.values()); column++) {
    const x = column * (GROUP.width + LINK.width + 2 * GAP);
    const groups = [...depths.keys()].filter((group) => depth(group) === column);
    const leaving = (group: string): Link[] => links.filter((link) => ends(link)[0] === group);
    let rows = 0;
    const wishes = groups.map((group): [string, number] => {
      const before = links.filter((link) => ends(link)[1] === group);
      const heights = before.flatMap(({ name }) => layout.links.get(name)?.y ?? []);
      const needed = Math.max(1, leaving(group).length);
      rows += needed;
      if (heights.length === 0) return [group, (rows - (needed + 1) / 2) * ROW];
      // Beside a long column of links, a group stays where it is seen without scrolling.
      return [
        group,
        Math.min(Math.min(...heights) + 2 * ROW, heights.reduce((a, b) => a + b) / heights.length),
      ];
    });
    stack(layout.groups, wishes, { ...GROUP, x });
    const beside = groups.flatMap((group) =>
      leaving(group).map(({ name }, index, all): [string, number] => [
        name,
        (layout.groups.get(group)?.y ?? 0) + (index - (all.length - 1) / 2) * ROW,
      ]),
    );
    stack(layout.links, beside, { ...LINK, x: x + GROUP.width + GAP });
  }
  return layout;
}

/** The longest way to each group. Of links that make a ring, such as a pair of opposite ones, the last is left out. */
function depthsOf(links: Link[]): Map<string, number> {
  const next = new Map(
    links.flatMap(({ from, to }) => [from, to]).map((group) => [group, new Set<string>()]),
  );
  const depths = new Map([...next.keys()].map((group) => [group, 0]));
  function leadsTo(start: string, goal: string): boolean {
    const reached = new Set([start]);
    for (const group of reached) for (const other of next.get(group) ?? []) reached.add(other);
    return reached.has(goal);
  }
  function deepen(group: string, depth: number): void {
    if ((depths.get(group) ?? 0) >= depth) return;
    depths.set(group, depth);
    for (const other of next.get(group) ?? []) deepen(other, depth + 1);
  }
  for (const { from, to } of links) {
    if (leadsTo(to, from)) continue;
    next.get(from)?.add(to);
    deepen(to, (depths.get(from) ?? 0) + 1);
  }
  return depths;
}
