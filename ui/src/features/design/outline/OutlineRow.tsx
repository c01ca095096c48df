import { ChevronRight, CircleAlert, Plus, TriangleAlert } from "lucide-react";
import type { MouseEvent, ReactElement, ReactNode } from "react";
import type { Severity } from "../../../api/generated";
import { count } from "../../../components/format";
import { ELEMENT_ICONS, KIND_NAMES } from "../icons";
import type { Row } from "./rows";

type Props = {
  id: string;
  row: Row;
  top: number;
  chosen: boolean;
  isCursor: boolean;
  problem: Severity | undefined;
  /** Shown in place of the name. */
  editor: ReactNode;
  onFlip: () => void;
  onAdd: (() => void) | undefined;
  onClick: (event: MouseEvent) => void;
  onDoubleClick: () => void;
  onContextMenu: (event: MouseEvent) => void;
};

export function OutlineRow({
  row,
  top,
  chosen,
  isCursor,
  problem,
  editor,
  onFlip,
  onAdd,
  ...rest
}: Props): ReactElement {
  const { level, kind, label, open, size, marked } = row;
  const Icon = ELEMENT_ICONS[kind];
  const own = (action: () => void) => ({
    type: "button" as const,
    tabIndex: -1,
    // The tree keeps the focus.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onDoubleClick: (event: MouseEvent) => event.stopPropagation(),
    onClick(event: MouseEvent) {
      event.stopPropagation();
      action();
    },
  });

  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree has the focus, and names its active row
    <div
      role="treeitem"
      className="outline-row"
      aria-label={size === undefined ? label : `${label} ${count(size)}`}
      aria-level={level}
      aria-expanded={open}
      aria-selected={chosen}
      data-cursor={isCursor || undefined}
      data-marked={marked || undefined}
      style={{ top }}
      {...(editor ? { id: rest.id } : rest)}
    >
      <button className="twisty" aria-hidden disabled={open === undefined} {...own(onFlip)}>
        {open !== undefined && <ChevronRight />}
      </button>
      {level === 2 && <Icon />}
      {editor || (
        <span
          className={level === 3 ? "truncate mono" : "truncate"}
          title={marked ? `${label}, to be deleted` : label}
        >
          {label}
        </span>
      )}
      {size !== undefined && <span className="outline-size"> {count(size)}</span>}
      {problem === "error" && (
        <CircleAlert className="outline-end text-bad" role="img" aria-label="Has an error" />
      )}
      {problem === "warning" && (
        <TriangleAlert className="outline-end text-warning" role="img" aria-label="Has a warning" />
      )}
      {level === 1 && onAdd && (
        <button
          className="outline-end outline-add"
          title={`Create ${kind === "exchange" ? "an" : "a"} ${KIND_NAMES[kind].one.toLowerCase()}`}
          {...own(onAdd)}
        >
          <Plus />
        </button>
      )}
    </div>
  );
}
