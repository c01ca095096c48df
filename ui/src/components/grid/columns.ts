import type { ReactNode } from "react";

export type Column<Row> = {
  id: string;
  title: string;
  /** The title in full, where the heading is short for it. */
  about?: string;
  /** Its heading is only read out, and it is not copied: it holds a picture or a button. */
  unlabelled?: boolean;
  /** Pixels. Columns without one share what is left. */
  width?: number;
  numeric?: boolean;
  sortable?: boolean;
  /** What is sorted and copied. Null is unknown. */
  value: (row: Row) => string | number | null;
  /** What is sorted in place of the value. */
  rank?: (row: Row) => string | number | null;
  cell: (row: Row) => ReactNode;
};

export type Sort = { column: string; descending: boolean };

const collator = new Intl.Collator("en", { numeric: true });

/** Unknown values come last in both directions. */
export function sortRows<Row>(rows: Row[], columns: Column<Row>[], sort: Sort): Row[] {
  const column = columns.find(({ id }) => id === sort.column);
  if (!column) return rows;
  const keys = rows.map(column.rank ?? column.value);
  const ranks = keys.some((key) => typeof key === "string")
    ? collate(column, keys)
    : (keys as Array<number | null>);
  const known: number[] = [];
  const unknown: number[] = [];
  for (let at = 0; at < ranks.length; at++) (ranks[at] === null ? unknown : known).push(at);
  const sign = sort.descending ? -1 : 1;
  known.sort((a, b) => sign * ((ranks[a] as number) - (ranks[b] as number)));
  return known.concat(unknown).map((at) => rows[at] as Row);
}

/** The rank of each text that a column last held. Collating is slow, and a poll seldom brings a new name. */
const collated = new WeakMap<object, Map<string, number>>();

function collate(column: object, keys: Array<string | number | null>): Array<number | null> {
  const ranksIn = (ranks?: Map<string, number>) =>
    keys.map((key) => (key === null ? null : ranks?.get(`${key}`)));
  const last = collated.get(column);
  const found = ranksIn(last);
  if (!found.includes(undefined)) return found as Array<number | null>;

  const texts = new Set(keys.filter((key) => key !== null).map(String));
  // Those that are already in order go first, which leaves the sort little to compare.
  const kept = [...(last?.keys() ?? [])].filter((text) => texts.delete(text));
  const ranks = new Map<string, number>();
  let rank = 0;
  let previous = "";
  for (const text of [...kept, ...texts].sort(collator.compare)) {
    if (collator.compare(previous, text) !== 0) rank++;
    ranks.set(text, rank);
    previous = text;
  }
  collated.set(column, ranks);
  return ranksIn(ranks) as Array<number | null>;
}

/** Tab-separated text with a heading line, as a spreadsheet takes it from the clipboard. */
export function tabulate<Row>(rows: Row[], all: Column<Row>[]): string {
  const columns = all.filter(({ unlabelled }) => !unlabelled);
  return [
    columns.map(({ title, about }) => about ?? title),
    ...rows.map((row) => columns.map(({ value }) => cellText(value(row)))),
  ]
    .map((cells) => cells.join("\t"))
    .join("\n");
}

function cellText(value: string | number | null): string {
  if (typeof value !== "string") return `${value ?? ""}`;
  // Names and bodies come from outside, and a spreadsheet would run one that looks like a formula.
  const text = value.replace(/[\t\r\n]+/g, " ").replace(/^\s*[=+\-@]/, "'$&");
  return text.startsWith('"') ? `"${text.replaceAll('"', '""')}"` : text;
}
