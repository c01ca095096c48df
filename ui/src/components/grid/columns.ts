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
  const keyOf = column.rank ?? column.value;
  const keyed = rows.map((row) => ({ row, key: keyOf(row) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === b) return 0;
    if (a === null || b === null) return a === null ? 1 : -1;
    const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`);
    return sort.descending ? -order : order;
  });
  return keyed.map(({ row }) => row);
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
