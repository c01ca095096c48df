import type { ReactElement } from "react";

/** The options of a select. A file may hold a value that is not among the usual ones, and it must still show. */
export function Options({ values, current }: { values: string[]; current: string }): ReactElement[] {
  return [...new Set([...values, current])].map((value) => (
    <option key={value} value={value}>
      {value}
    </option>
  ));
}
