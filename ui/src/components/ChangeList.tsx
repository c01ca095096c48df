import { ArrowRight, type LucideIcon, Minus, Pencil, Plus, TextCursorInput } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Change } from "../api/generated";
import { Button } from "./Button";
import { count } from "./format";
import "./changes.css";

const PAGE = 200;

/** What differs between two designs, in sentences. */
export function ChangeList({ changes }: { changes: Change[] }): ReactElement {
  const [most, setMost] = useState(PAGE);
  return (
    <ul className="changes" aria-label="Changes">
      {changes.slice(0, most).map(({ kind, text, before, after }, index) => {
        const Icon = ICONS[kind];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: the rows hold no state
          <li key={index} data-kind={kind}>
            <Icon role="img" aria-label={kind} />
            <div className="grow">
              {text}
              {kind === "changed" &&
                ![before, after].every((value) => value === null || text.includes(value)) && (
                  <p className="change-values mono">
                    <del>{before ?? "nothing"}</del>
                    <ArrowRight />
                    <ins>{after ?? "nothing"}</ins>
                  </p>
                )}
            </div>
          </li>
        );
      })}
      {changes.length > most && (
        <li>
          <Button onClick={() => setMost(most + 5 * PAGE)}>
            Show more of {count(changes.length)} changes
          </Button>
        </li>
      )}
    </ul>
  );
}

const ICONS: Record<Change["kind"], LucideIcon> = {
  added: Plus,
  removed: Minus,
  renamed: TextCursorInput,
  changed: Pencil,
};
