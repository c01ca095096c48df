// Lays steps out for reading: the gravest first, and the routine ones of each part in one fold.

import type { ObjectKind } from "../../../api/generated";
import type { Listed } from "./filter";

/** A topic, one kind of plain object, or the solution as a whole. */
export type Part = { id: string; topic: string | null; plain: ObjectKind | null };

export type Line =
  | { type: "part"; part: Part; steps: Listed[] }
  | { type: "party"; party: string }
  | { type: "step"; step: Listed }
  | { type: "fold"; part: Part; steps: Listed[]; open: boolean };

export function layOut(steps: Listed[], isOpen: (part: Part) => boolean): Line[] {
  return gravestFirst(grouped(steps, (step) => partOf(step)?.id ?? null))
    .toSorted(([a], [b]) => Number(a === null) - Number(b === null))
    .flatMap(([, members]): Line[] => {
      const part = partOf(members[0] as Listed) ?? WHOLE;
      const [routine, open] = [members.filter(isRoutine), isOpen(part)];
      return [
        { type: "part", part, steps: members },
        ...byParty(members.filter((step) => !isRoutine(step))),
        ...(routine.length > 0 ? [{ type: "fold", part, steps: routine, open } as const] : []),
        ...(open ? byParty(routine) : []),
      ];
    });
}

const WHOLE: Part = { id: "", topic: null, plain: null };
const PLAIN_ORDER: ObjectKind[] = ["exchange", "queue", "binding", "policy"];

/** The ids sort parts that are equally grave: topics by name, and then plain objects. */
function partOf({ topic, plain, kind }: Listed): Part | null {
  if (plain) return { id: `2 ${PLAIN_ORDER.indexOf(kind)}`, topic: null, plain: kind };
  return topic === null ? null : { id: `1 ${topic}`, topic, plain: null };
}

function byParty(steps: Listed[]): Line[] {
  // The topic's own steps have no heading, so anywhere but first they would seem to be a party's.
  return gravestFirst(grouped(steps, ({ party }) => party))
    .toSorted(([a], [b]) => Number(a !== null) - Number(b !== null))
    .flatMap(([party, members]): Line[] => [
      ...(party === null ? [] : [{ type: "party", party } as const]),
      ...members.toSorted((a, b) => gravity(b) - gravity(a)).map((step) => ({ type: "step", step }) as const),
    ]);
}

export function isRoutine(step: Listed): boolean {
  return gravity(step) === 0;
}

export function gravity({ outcome, risk, blocked, drift, kind, action, plain }: Listed): number {
  if (outcome === "failed") return 8;
  if (blocked === null && risk === "destructive") return 7;
  if (blocked === null && risk === "disruptive" && kind === "queue") return 6;
  if (blocked !== null) return kind === "manifest" ? 1 : 5;
  if (risk === "disruptive") return 4;
  if (drift) return 3;
  if (action === "update") return kind === "manifest" ? 1 : 2;
  // Others may still use a plain object, so its deletion is never folded away.
  return plain && action === "remove" ? 2 : 0;
}

type Groups = Array<[string | null, Listed[]]>;

function grouped(steps: Listed[], by: (step: Listed) => string | null): Groups {
  const groups = new Map<string | null, Listed[]>();
  for (const step of steps) {
    const members = groups.get(by(step)) ?? [];
    members.push(step);
    groups.set(by(step), members);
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
