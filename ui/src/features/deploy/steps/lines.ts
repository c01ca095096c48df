// Lays steps out for reading: the gravest first, and the routine ones of each topic in one fold.

import type { Listed } from "./filter";

export type Line =
  | { type: "topic"; topic: string | null; steps: Listed[] }
  | { type: "party"; party: string }
  | { type: "step"; step: Listed }
  | { type: "fold"; topic: string | null; steps: Listed[]; open: boolean };

export function layOut(steps: Listed[], isOpen: (topic: string | null) => boolean): Line[] {
  return gravestFirst(grouped(steps, "topic"))
    .toSorted(([a], [b]) => Number(a === null) - Number(b === null))
    .flatMap(([topic, members]): Line[] => {
      const [routine, open] = [members.filter(isRoutine), isOpen(topic)];
      return [
        { type: "topic", topic, steps: members },
        ...byParty(members.filter((step) => !isRoutine(step))),
        ...(routine.length > 0 ? [{ type: "fold", topic, steps: routine, open } as const] : []),
        ...(open ? byParty(routine) : []),
      ];
    });
}

function byParty(steps: Listed[]): Line[] {
  // The topic's own steps have no heading, so anywhere but first they would seem to be a party's.
  return gravestFirst(grouped(steps, "party"))
    .toSorted(([a], [b]) => Number(a !== null) - Number(b !== null))
    .flatMap(([party, members]): Line[] => [
      ...(party === null ? [] : [{ type: "party", party } as const]),
      ...members.toSorted((a, b) => gravity(b) - gravity(a)).map((step) => ({ type: "step", step }) as const),
    ]);
}

export function isRoutine(step: Listed): boolean {
  return gravity(step) === 0;
}

export function gravity({ outcome, risk, blocked, drift, kind, action }: Listed): number {
  if (outcome === "failed") return 8;
  if (blocked === null && risk === "destructive") return 7;
  if (blocked === null && risk === "disruptive" && kind === "queue") return 6;
  if (blocked !== null) return kind === "manifest" ? 1 : 5;
  if (risk === "disruptive") return 4;
  if (drift) return 3;
  if (action === "update") return kind === "manifest" ? 1 : 2;
  return 0;
}

type Groups = Array<[string | null, Listed[]]>;

function grouped(steps: Listed[], by: "topic" | "party"): Groups {
  const groups = new Map<string | null, Listed[]>();
  for (const step of steps) {
    const members = groups.get(step[by]) ?? [];
    members.push(step);
    groups.set(step[by], members);
  }
  return [...groups];
}

const collator = new Intl.Collator("en", { numeric: true });

function gravestFirst(groups: Groups): Groups {
  return groups
    .map((group) => ({ group, worst: group[1].reduce((most, step) => Math.max(most, gravity(step)), 0) }))
    .toSorted((a, b) => b.worst - a.worst || collator.compare(a.group[0] ?? "", b.group[0] ?? ""))
    .map(({ group }) => group);
}
