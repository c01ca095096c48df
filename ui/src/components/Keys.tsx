import type { ReactElement } from "react";
import { chordLabels } from "./shortcuts";

export function Keys({ chord }: { chord: string }): ReactElement {
  return (
    <span className="keys" aria-hidden>
      {chordLabels(chord).map((label) => (
        <kbd key={label}>{label}</kbd>
      ))}
    </span>
  );
}
