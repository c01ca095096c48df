import type { DesignView, RevisionSummary } from "../../api/generated";
import { useReading } from "../../api/readings";

/** The latest revisions of a design, newest first. */
export function useRevisions({ solution, revision }: DesignView): RevisionSummary[] {
  const history = useReading("design.history", { solution: solution.id }, { version: revision, keep: true });
  return history.data?.revisions ?? [];
}
