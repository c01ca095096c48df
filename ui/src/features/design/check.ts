import type { Edit } from "../../api/generated";
import { useReading } from "../../api/readings";
import { sentence } from "../../components/format";
import { useSettled } from "../../components/time";
import { useEditor } from "./editor";

export type Verdict = { error?: string; warning?: string };

/** What the engine would say to an edit that is still being typed: its refusal, or a problem that it would add. */
export function useCheck(edit: Edit | null): Verdict {
  const { solution, revision, diagnostics } = useEditor().design;
  const typed = JSON.stringify(edit);
  const settled = useSettled(typed) === typed;
  const request = edit && settled ? { solution: solution.id, edit, dry_run: true } : null;
  const { data, error } = useReading("design.edit", request, { version: revision });

  if (error) return { error: sentence(error) };
  // Every new element starts out unconnected, which is not worth a warning while it is being named.
  if (edit?.type === "add_topic" || edit?.type === "add_party" || edit?.type === "add_subtopic") return {};
  if (edit?.type === "rename" || edit?.type === "rename_subtopic") return {};
  const known = new Set(diagnostics.map(({ message }) => message));
  const added = data?.diagnostics.find(({ message }) => !known.has(message));
  return { warning: added && sentence(added) };
}
