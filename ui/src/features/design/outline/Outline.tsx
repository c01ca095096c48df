import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import type { Point, Severity } from "../../../api/generated";
import { useMay } from "../../../api/rights";
import type { Command } from "../../../components/commands";
import { rowsMovedBy } from "../../../components/listKeys";
import { MenuAt } from "../../../components/Menu";
import { useDesk } from "../desk";
import { useEditor } from "../editor";
import { RenameBox } from "../NameBox";
import { AddObjectDialog, type ObjectKind } from "../objects/forms/AddObjectDialog";
import { elementId, type Named, selectMany, toggled, useSelected } from "../selection";
import { OutlineRow } from "./OutlineRow";
import { type Row, rowsOf } from "./rows";
import "./outline.css";

type Props = { actions: Command[]; onAdd: (kind: Exclude<Named["kind"], ObjectKind>) => void };

const ROW_HEIGHT = 26;

export function Outline({ actions, onAdd }: Props): ReactElement {
  const { design, select } = useEditor();
  const { solution, diagnostics } = design;
  const selected = useSelected(solution);
  const query = useDesk((desk) => desk.query);
  const renaming = useDesk(({ renaming }) => (renaming?.on === "outline" ? renaming.element : null));
  const [flipped, setFlipped] = useState<ReadonlySet<string>>(new Set());
  const [cursorId, setCursorId] = useState<string | null>(null);
  const [menu, setMenu] = useState<Point | null>(null);
  const [adding, setAdding] = useState<ObjectKind | null>(null);
  const anchor = useRef<string | null>(null);
  const tree = useRef<HTMLDivElement>(null);
  const prefix = useId();
  const editable = useMay("design");

  const rows = useMemo(() => rowsOf(solution, query, flipped), [solution, query, flipped]);
  const chosen = useMemo(() => new Set(selected.all.map(elementId)), [selected]);
  const problems = useMemo(() => {
    const worstLast = diagnostics.toSorted((a, b) => b.severity.localeCompare(a.severity));
    return new Map<string, Severity>(
      worstLast.map(({ element, severity }) => [elementId(element), severity]),
    );
  }, [diagnostics]);
  const cursor = Math.max(
    0,
    rows.findIndex(({ id }) => id === cursorId),
  );
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => tree.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    paddingStart: 6,
    paddingEnd: 6,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
  });

  function add(kind: Named["kind"]): void {
    if (kind === "exchange" || kind === "queue" || kind === "policy" || kind === "binding") setAdding(kind);
    else onAdd(kind);
  }

  function flip(id: string): void {
    setFlipped(
      (before) => new Set(before.has(id) ? [...before].filter((other) => other !== id) : [...before, id]),
    );
  }

  // The cursor follows what is selected elsewhere.
  const followed = elementId(renaming ?? selected.element);
  const follow = useEffectEvent((id: string, mustShow: boolean) => {
    const at = rows[cursor]?.element;
    const index = rows.findIndex((row) => row.id === id);
    if (!mustShow && (id === "solution" || selected.all.length > 1 || (at && elementId(at) === id))) return;
    setCursorId(id);
    anchor.current = id;
    if (index >= 0) virtual.scrollToIndex(index);
    else if (renaming) {
      setFlipped(new Set());
      useDesk.setState({ query: "" });
    }
  });
  const listed = rows.some(({ id }) => id === followed);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the row can be scrolled to once it is listed
  useEffect(() => follow(followed, renaming !== null), [followed, renaming, listed]);

  function go(index: number, how: { shiftKey?: boolean; ctrlKey?: boolean; metaKey?: boolean } = {}): void {
    const to = Math.max(0, Math.min(rows.length - 1, index));
    const row = rows[to];
    if (!row) return;
    setCursorId(row.id);
    virtual.scrollToIndex(to);
    const from = rows.findIndex(({ id }) => id === anchor.current);
    if (how.shiftKey && from >= 0) {
      const range = rows.slice(Math.min(from, to), Math.max(from, to) + 1);
      selectMany(
        solution.id,
        range.flatMap(({ element }) => element ?? []),
      );
      return;
    }
    anchor.current = row.id;
    if (row.element && (how.ctrlKey || how.metaKey))
      selectMany(solution.id, toggled(selected.all, row.element));
    else select(row.element ?? { kind: "solution" });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[cursor];
    if (!row || event.target !== event.currentTarget) return;
    const distance = rowsMovedBy(event.key, event.currentTarget.clientHeight, ROW_HEIGHT);
    if (distance) go(cursor + distance, { shiftKey: event.shiftKey });
    else if (event.key === "ArrowRight") {
      if (row.open === false) flip(row.id);
      else if (row.open) go(cursor + 1);
    } else if (event.key === "ArrowLeft") {
      if (row.open) flip(row.id);
      else if (row.parent) go(rows.findIndex(({ id }) => id === row.parent));
    } else if (event.key === "Enter" || event.key === " ") {
      if (row.element) go(cursor, event);
      else if (row.open === undefined && editable) add(row.kind);
      else flip(row.id);
    } else if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey)) {
      const place = document.getElementById(`${prefix}${cursor}`)?.getBoundingClientRect();
      if (place && row.element) setMenu({ x: place.left + 40, y: place.bottom });
    } else return;
    event.preventDefault();
  }

  function onContextMenu(event: MouseEvent, row: Row, index: number): void {
    event.preventDefault();
    if (!row.element) return;
    if (!chosen.has(elementId(row.element))) go(index);
    setMenu({ x: event.clientX, y: event.clientY });
  }

  const takeFocus = (): void => tree.current?.focus();
  return (
    <>
      <div
        ref={tree}
        className="outline"
        role="tree"
        aria-label="Outline"
        aria-multiselectable
        aria-activedescendant={`${prefix}${cursor}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {rows.length === 0 && <p className="outline-empty">Nothing has that name.</p>}
        <div style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => {
            const row = rows[index] as Row;
            const element = row.level === 2 ? row.element : null;
            return (
              <OutlineRow
                key={row.id}
                id={`${prefix}${index}`}
                row={row}
                top={start}
                chosen={chosen.has(row.id)}
                isCursor={index === cursor}
                problem={problems.get(row.id)}
                editor={
                  renaming &&
                  row.id === followed && (
                    <RenameBox element={renaming} onClose={(byKey) => byKey && takeFocus()} />
                  )
                }
                onFlip={() => flip(row.id)}
                onAdd={editable ? () => add(row.kind) : undefined}
                onClick={(event) => (row.element ? go(index, event) : flip(row.id))}
                onDoubleClick={() =>
                  editable && element && useDesk.setState({ renaming: { element, on: "outline" } })
                }
                onContextMenu={(event) => onContextMenu(event, row, index)}
              />
            );
          })}
        </div>
      </div>
      {adding && <AddObjectDialog kind={adding} onClose={() => setAdding(null)} />}
      {menu && (
        <MenuAt
          {...menu}
          groups={[actions]}
          onClose={() => {
            setMenu(null);
            takeFocus();
          }}
        />
      )}
    </>
  );
}
