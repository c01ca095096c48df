import { type ReactElement, useState } from "react";
import type { Edit } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { together } from "../actions";
import { useEditor } from "../editor";
import { elementId, type Named, selectMany } from "../selection";
import { useLive } from "./figures";

const WAYS = [
  {
    deletes: true,
    title: "Delete from the brokers",
    about: "At the next deployment to each group. Its plan says what would be lost.",
  },
  {
    deletes: false,
    title: "Stop managing",
    about: "Only the solution forgets. Nothing changes on any broker.",
  },
];

export function DeleteDialog({
  elements,
  onClose,
}: {
  elements: Named[];
  onClose: () => void;
}): ReactElement {
  const { design, group, apply } = useEditor();
  const [deletes, setDeletes] = useState(true);
  const held = useLive(({ figures }) =>
    elements.reduce((sum, it) => sum + (figures.get(elementId(it))?.depth ?? 0), 0),
  );
  const ids = new Set(elements.map(elementId));
  const bindings = design.solution.plain.bindings.filter(
    ({ source, destination, destination_type: kind }) =>
      ids.has(elementId({ kind: "exchange", name: source })) ||
      ids.has(elementId({ kind, name: destination })),
  ).length;
  const [first] = elements;
  const what =
    first && elements.length === 1 ? `the ${first.kind} ${first.name}` : counted(elements.length, "object");

  async function remove(): Promise<void> {
    // A binding goes with either of its ends, and could not be found after them.
    const ordered = elements.toSorted((a, b) => Number(b.kind === "binding") - Number(a.kind === "binding"));
    const edit = (element: Named): Edit =>
      deletes ? { type: "set_removal", element, remove: true } : { type: "remove", element };
    await apply(together(ordered.map(edit)));
    selectMany(design.solution.id, []);
  }

  return (
    <FormDialog
      title={`Remove ${what}?`}
      description={
        bindings > 0 ? `With ${counted(bindings, "binding")}. This can be undone.` : "This can be undone."
      }
      action={deletes ? "Mark for deletion" : "Stop managing"}
      danger={deletes}
      onSubmit={remove}
      onClose={onClose}
    >
      <div className="removal-ways" role="radiogroup" aria-label="How">
        {WAYS.map((way) => (
          <label key={way.title}>
            <input
              type="radio"
              name="removal"
              checked={way.deletes === deletes}
              onChange={() => setDeletes(way.deletes)}
            />
            <strong>{way.title}</strong>
            <span className="muted">{way.about}</span>
          </label>
        ))}
      </div>
      {deletes && held > 0 && (
        <Notice tone="warning" title={`${counted(held, "message")} queued there in ${group}`} />
      )}
    </FormDialog>
  );
}
