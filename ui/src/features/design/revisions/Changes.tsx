import { ArrowRight, type LucideIcon, Minus, Pencil, Plus, TextCursorInput } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Change } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { count } from "../../../components/format";
import { ErrorState, LoadingState } from "../../../components/State";
import type { Span } from "../current";

const PAGE = 200;

/** What differs between two revisions, in sentences. */
export function Changes({ solution, from, to }: Span & { solution: string }): ReactElement {
  const { data, error, retry } = useReading("design.compare", { solution, from, to });
  const [most, setMost] = useState(PAGE);
  if (!data)
    return error ? <ErrorState error={error} onRetry={retry} /> : <LoadingState>Comparing</LoadingState>;
  if (data.changes.length === 0)
    return <p className="changes-note">These two revisions hold the same design.</p>;

  return (
    <ul className="changes" aria-label="Changes">
      {data.changes.slice(0, most).map(({ kind, text, before, after }, index) => {
        const Icon = ICONS[kind];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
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
      {data.changes.length > most && (
        <li>
          <Button onClick={() => setMost(most + 5 * PAGE)}>
            Show more of {count(data.changes.length)} changes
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
