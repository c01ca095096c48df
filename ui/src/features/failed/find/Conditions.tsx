import type { ReactElement } from "react";
import type { FailedFilter } from "../../../api/generated";
import { inWords } from "./filter";

/** A filter in words, for a dialog that acts on it. */
export function Conditions({ filter }: { filter: FailedFilter }): ReactElement | undefined {
  const lines = inWords(filter);
  if (lines.length === 0) return undefined;
  return (
    <ul className="failed-conditions" aria-label="Conditions">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
