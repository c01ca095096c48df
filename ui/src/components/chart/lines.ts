// The arithmetic of a line chart. Null is a gap.

import type { Line, Unit } from "../../api/generated";
import { bytes, figure } from "../format";

export type Values = Array<number | null>;

/** The indices of the values in runs shorter than `least`, which a stroke alone would leave unseen. */
export function specks(values: Values, least: number): number[] {
  const found: number[] = [];
  let start = 0;
  for (let index = 0; index <= values.length; index++) {
    if ((values[index] ?? null) !== null) continue;
    if (index - start < least) for (let at = start; at < index; at++) found.push(at);
    start = index + 1;
  }
  return found;
}

/** Round values from 0, or below it, to just past the highest. There are at least two. */
export function levels(lowest: number, highest: number, unit: Unit): number[] {
  if (unit === "flag") return [0, 1];
  const [low, high] = [Math.min(0, lowest), Math.max(highest, unit === "percent" ? 100 : 0)];
  const least = (high - low || 1) / 4;
  const step = unit === "bytes" ? 2 ** Math.ceil(Math.log2(Math.max(1, least))) : roundStep(least, unit);
  const first = Math.floor(low / step);
  const last = high === low ? Math.round(1 / step) : Math.ceil(high / step);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function roundStep(least: number, unit: Unit): number {
  const power = 10 ** Math.floor(Math.log10(least));
  const factors = power >= 10 ? [1, 2, 2.5, 5] : [1, 2, 5];
  const step = (factors.find((factor) => factor * power >= least) ?? 10) * power;
  return Math.max(step, unit === "rate" ? 0.1 : 1);
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

/** A value as an axis has room for it. */
export function levelLabel(value: number, unit: Unit): string {
  if (unit === "bytes") return bytes(value);
  if (unit === "flag") return figure(value, unit);
  return `${compact.format(value)}${{ count: "", rate: "/s", percent: "%" }[unit]}`;
}

/** What a line shows, for someone who cannot see it. */
export function inWords({ label, unit, values }: Line): string {
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return `${label}: nothing recorded.`;
  const gaps = values.filter((value, index) => value !== null && values[index - 1] === null).length;
  const isBroken = gaps > (values[0] === null ? 1 : 0);
  const [last, lowest, highest] = [known.at(-1) ?? null, Math.min(...known), Math.max(...known)].map(
    (value) => figure(value, unit),
  );
  return `${label}: last ${last}, lowest ${lowest}, highest ${highest}${isBroken ? ", with gaps" : ""}.`;
}
