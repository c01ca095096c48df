import { Copy, X } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../../../components/Button";
import { copyText } from "../../../components/Toasts";
import { useEditor } from "../editor";
import { jumpTo } from "../inspector/jump";
import { Section } from "../inspector/Section";
import { elementId, elementsOf, objectsOf } from "../selection";
import { drop, slotOf, useDrafts } from "./store";
import "./drafts.css";

/** The drafts of other panels. Those whose element was removed or renamed meanwhile are found only here. */
export function Unsaved(): ReactElement | null {
  const { solution } = useEditor().design;
  const drafts = Object.values(useDrafts()).filter(
    (draft) => draft.solution === solution.id && draft.element.kind !== "solution",
  );
  if (drafts.length === 0) return null;
  const present = new Set([...elementsOf(solution), ...objectsOf(solution)].map(elementId));

  return (
    <Section title="Not saved yet">
      <ul className="unsaved">
        {drafts.map((draft) => {
          const title = `${"name" in draft.element && draft.element.name}: ${draft.label}`;
          const isThere = present.has(elementId(draft.element));
          return (
            <li key={slotOf(draft)} className="item">
              <button
                type="button"
                className="item-main"
                disabled={!isThere}
                onClick={() => jumpTo(solution.id, draft.element, draft.field, draft.group)}
              >
                {title}
                <span className="mono muted">{draft.text}</span>
                {!isThere && <span className="text-warning">Its {draft.element.kind} is gone.</span>}
              </button>
              <IconButton
                icon={Copy}
                label={`Copy ${title}`}
                onClick={() => copyText(draft.text, "the draft")}
              />
              <IconButton icon={X} label={`Discard ${title}`} onClick={() => drop(draft)} />
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
