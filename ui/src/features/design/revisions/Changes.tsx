import type { ReactElement } from "react";
import { useReading } from "../../../api/readings";
import { ChangeList } from "../../../components/ChangeList";
import { ErrorState, LoadingState } from "../../../components/State";
import type { Span } from "../current";

/** What differs between two revisions, in sentences. */
export function Changes({ solution, from, to }: Span & { solution: string }): ReactElement {
  const { data, error, retry } = useReading("design.compare", { solution, from, to });
  if (!data)
    return error ? <ErrorState error={error} onRetry={retry} /> : <LoadingState>Comparing</LoadingState>;
  if (data.changes.length === 0)
    return <p className="changes-note">These two revisions hold the same design.</p>;
  return <ChangeList changes={data.changes} />;
}
