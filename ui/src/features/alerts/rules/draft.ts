// A rule as its form holds it, with what is typed kept as typed.

import type { AlertRule, Measure, Unit } from "../../../api/generated";
import type { RuleSeed } from "../../../components/jumps";
import { DESKTOP, freeName } from "../editing";
import { SOURCES } from "../words";

export type Draft = Omit<AlertRule, "name" | "above" | "below" | "for"> & {
  /** Null until it is typed: the proposed name then follows the other fields. */
  name: string | null;
  side: "above" | "below";
  threshold: string;
  lasting: string;
};

export function draftOf({ above, below, for: lasting, ...rule }: AlertRule, unit: Unit | undefined): Draft {
  const threshold = below ?? above;
  return {
    ...rule,
    side: below === null ? "above" : "below",
    threshold: threshold === null ? "" : exactly(threshold, unit),
    lasting: lasting ?? "",
  };
}

export function sown(
  { source, entity = null, topic = null, party = null }: RuleSeed,
  { metric }: Measure,
): Draft {
  const named = source === "broker" ? null : entity;
  return {
    name: null,
    source,
    entity: named,
    topic: named === null ? topic : null,
    party: named === null ? party : null,
    metric,
    side: usualSide(metric),
    threshold: "",
    lasting: "",
    severity: "warning",
    notify: [DESKTOP],
    groups: [],
    enabled: true,
  };
}

/** Of these, it is too little that is worrying. */
export function usualSide(metric: Measure["metric"]): Draft["side"] {
  return ["consumers", "utilisation", "disk"].includes(metric) ? "below" : "above";
}

/** What to try. The engine reads the threshold, and puts it in place of the 0. */
export function trialOf(draft: Draft, name: string, unit: Unit): { rule: AlertRule; threshold?: string } {
  const { side, threshold, lasting, ...rest } = draft;
  const rule = { ...rest, name, above: null, below: null, for: lasting.trim() || null };
  return unit === "flag" || threshold.trim() === "" ? { rule } : { rule: { ...rule, [side]: 0 }, threshold };
}

export function proposedName(
  { source, entity, topic, party }: Draft,
  { label, unit }: Measure,
  taken: string[],
): string {
  const subject = entity ?? [party, topic].filter(Boolean).join(" ");
  const words =
    subject.match(/[\p{L}\p{M}\p{N}-]+/gu)?.join(" ") ??
    (unit === "flag" && label.includes(" ") ? "" : SOURCES[source]);
  const start = [...words].slice(-48).join("").trim();
  return freeName(start ? `${start} ${label.toLowerCase()}` : label, taken);
}

const SIZES: Array<[string, number]> = [
  ["TiB", 2 ** 40],
  ["GB", 1e9],
  ["GiB", 2 ** 30],
  ["MB", 1e6],
  ["MiB", 2 ** 20],
  ["kB", 1e3],
  ["KiB", 2 ** 10],
];

/** Never rounded, or saving a form that was only looked at would change the rule. */
function exactly(value: number, unit: Unit | undefined): string {
  const sizes = unit === "bytes" && value > 0 ? SIZES.filter(([, size]) => value % size === 0) : [];
  const [largest] = sizes.toSorted(([, a], [, b]) => b - a);
  return largest ? `${value / largest[1]} ${largest[0]}` : `${value}`;
}
