import type { ReactElement } from "react";
import { Button } from "../../components/Button";
import { type Command, perform } from "../../components/commands";
import { count, counted } from "../../components/format";
import { useEditor } from "./editor";
import { ELEMENT_ICONS } from "./icons";
import { elementId, type Named } from "./selection";

const MOST_LISTED = 50;

/** Stands in for the inspector while several elements are selected. */
export function SelectionPanel({ all, actions }: { all: Named[]; actions: Command[] }): ReactElement {
  const { select } = useEditor();
  return (
    <aside className="inspector selection-panel" aria-label="Selection">
      <header className="page-header">
        <h2>{counted(all.length, "element")} selected</h2>
      </header>
      <div className="selection-actions">
        {actions
          .filter(({ disabled }) => !disabled)
          .map((action) => (
            <Button
              key={action.title}
              needs={action.needs}
              icon={action.icon}
              onClick={() => perform(action)}
            >
              {action.title}
            </Button>
          ))}
      </div>
      <ul>
        {all.slice(0, MOST_LISTED).map((element) => {
          const Icon = ELEMENT_ICONS[element.kind];
          return (
            <li key={elementId(element)}>
              <button type="button" className="menu-item" onClick={() => select(element)}>
                <Icon />
                <span className="truncate">{element.name}</span>
              </button>
            </li>
          );
        })}
        {all.length > MOST_LISTED && (
          <li className="menu-item muted">and {count(all.length - MOST_LISTED)} more</li>
        )}
      </ul>
    </aside>
  );
}
