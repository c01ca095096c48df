import type { Edit, Element } from "../../api/generated";
import { useReading } from "../../api/readings";
import { sentence } from "../../components/format";
import { useSettled } from "../../components/time";
import { useEditor } from "./editor";
import { elementId } from "./selection";

export type Verdict = { error?: string; warning?: string };

/**
 * What the engine would say to an edit that is still being typed: its refusal, or a problem that it would add.
 * `about` leaves out the problems of other elements.
 */
export function useCheck(edit: Edit | null, about?: Element): Verdict {
  const { solution, revision, diagnostics } = useEditor().design;
  const typed = JSON.stringify(edit);
  const settled = useSettled(typed) === typed;
  const asks = edit && settled && edit.type !== "describe";
  const request = asks ? { solution: solution.id, edit, dry_run: true } : null;
  const { data, error } = useReading("design.edit", request, { version: revision });

  if (error) return { error: sentence(error) };
  if (!data || !edit || NAMING.includes(edit.type)) return {};
  const known = new Set(diagnostics.map(({ message }) => message));
  const added = data.diagnostics.find(
    ({ message, element }) => !known.has(message) && (!about || elementId(element) === elementId(about)),
  );
  return { warning: added && sentence(added) };
}

// Every new element starts out unconnected, which is not worth a warning while it is being named.
const NAMING: Array<Edit["type"]> = [
  "add_topic",
  "add_party",
  "add_subtopic",
  "add_condition",
  "rename",
  "rename_subtopic",
];
