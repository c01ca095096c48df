// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a table is the element that ARIA names for a grid
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  memo,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
} from "react";
import { rowsMovedBy } from "../listKeys";
import type { Column, Sort } from "./columns";
import type { Gesture } from "./selection";
import { assignSlots, NO_SLOTS, type Slots } from "./slots";
import { ROW_HEIGHT, useViewport } from "./viewport";
import "./grid.css";

type Props<Row> = {
  label: string;
  total: number;
  /** Undefined for a row that has not been read yet. */
  rowAt: (index: number) => Row | undefined;
  /** Without it, rows are told apart by their place. */
  rowKey?: (row: Row) => string | number;
  columns: Column<Row>[];
  /** The index of the row that the keys act on, or -1. */
  cursor: number;
  /** While this stays the same, the cursor's row keeps its place on screen when rows come or go above it. */
  anchor?: string | number;
  isSelected: (row: Row) => boolean;
  allSelected: boolean;
  /** A null gesture only moves the cursor. */
  onPick: (index: number, gesture: Gesture | null) => void;
  onSelectAll: (all: boolean) => void;
  onCopy: () => void;
  /** Enter, on the cursor's row. */
  onOpen?: (row: Row) => void;
  /** It takes the focus as it appears, with the cursor's row in sight. */
  resume?: boolean;
  /** Tells which rows are rendered, and the first in sight. */
  onView?: (start: number, end: number, top: number) => void;
  sort: Sort;
  onSort: (sort: Sort) => void;
};

export const CHECK_WIDTH = 36;
const MIN_FLEXIBLE_WIDTH = 130;

/** A table that renders only the rows in sight. It is one tab stop, and the arrow keys move within it. */
export function Table<Row>(props: Props<Row>): ReactElement {
  const { label, total, columns, cursor, anchor, allSelected, onPick, onSelectAll, onView } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { top, start, end, before, after, reveal, scrollRows } = useViewport(scroller, total);
  useEffect(() => onView?.(start, end, top), [onView, start, end, top]);

  const appear = useEffectEvent(() => {
    if (!props.resume) return;
    scroller.current?.querySelector("table")?.focus({ preventScroll: true });
    if (cursor >= 0) reveal(cursor);
  });
  useEffect(() => appear(), []);

  const anchored = useRef({ anchor, cursor });
  useLayoutEffect(() => {
    const was = anchored.current;
    anchored.current = { anchor, cursor };
    if (anchor !== undefined && anchor === was.anchor && cursor !== was.cursor)
      scrollRows(cursor - was.cursor);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const command = event.ctrlKey || event.metaKey;
    const distance = rowsMovedBy(event.key, scroller.current?.clientHeight ?? 0, ROW_HEIGHT);
    const current = cursor >= 0 ? props.rowAt(cursor) : undefined;

    if (distance !== undefined && total > 0) {
      const next = Math.max(0, Math.min(total - 1, (cursor < 0 ? top - 1 : cursor) + distance));
      onPick(next, command ? null : gestureOf(event));
      reveal(next);
    } else if (event.key === " " && cursor >= 0) onPick(cursor, "toggle");
    else if (event.key === "Enter" && props.onOpen && current !== undefined) props.onOpen(current);
    else if (event.key === "Escape") onSelectAll(false);
    else if (command && event.key === "a") onSelectAll(true);
    else if (command && event.key === "c") props.onCopy();
    else return;
    event.preventDefault();
  }

  const lines = Array.from({ length: end - start }, (_, offset) => {
    const index = start + offset;
    const row = props.rowAt(index);
    return { index, row, key: row === undefined ? `unread ${index}` : (props.rowKey?.(row) ?? index) };
  });
  const drawn = useRef<Slots<string | number>>(NO_SLOTS);
  const slots = assignSlots(
    drawn.current,
    lines.map(({ key }) => key),
  );
  useLayoutEffect(() => {
    drawn.current = slots;
  });

  function line({ index, row, key }: (typeof lines)[number]): ReactElement {
    if (row === undefined) {
      return (
        <tr key={slots.of.get(key)} className="grid-unread" aria-rowindex={index + 2} aria-busy>
          <td />
          <td colSpan={columns.length} />
        </tr>
      );
    }
    const selected = props.isSelected(row);
    const choose = (event: MouseEvent): void => {
      const onBox = !event.shiftKey && (event.target as HTMLElement).closest(".grid-check");
      onPick(index, onBox ? "toggle" : gestureOf(event));
      event.currentTarget.closest("table")?.focus({ preventScroll: true });
    };
    return (
      <tr
        key={slots.of.get(key)}
        id={`${id}-${index}`}
        className={index === cursor ? "grid-row cursor" : "grid-row"}
        aria-rowindex={index + 2}
        aria-selected={selected}
        onClick={choose}
      >
        <Cells row={row} columns={columns} selected={selected} />
      </tr>
    );
  }

  return (
    <div className="grid" ref={scroller}>
      <table
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-multiselectable
        aria-rowcount={total + 1}
        aria-activedescendant={cursor >= 0 ? `${id}-${cursor}` : undefined}
        style={{
          minWidth: columns.reduce((sum, { width }) => sum + (width ?? MIN_FLEXIBLE_WIDTH), CHECK_WIDTH),
        }}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th className="grid-check" style={{ width: CHECK_WIDTH }}>
              <input
                type="checkbox"
                aria-label="Select all"
                checked={allSelected}
                onChange={() => onSelectAll(!allSelected)}
              />
            </th>
            {columns.map((column) => (
              <Heading key={column.id} column={column} sort={props.sort} onSort={props.onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: before }} />
          {lines.map(line)}
          <tr style={{ height: after }} />
        </tbody>
      </table>
    </div>
  );
}

type CellsProps<Row> = { row: Row; columns: Column<Row>[]; selected: boolean };

function RowCells<Row>({ row, columns, selected }: CellsProps<Row>): ReactElement {
  return (
    <>
      <Check selected={selected} />
      {columns.map((column) => (
        <td key={column.id} className={column.numeric ? "numeric" : undefined}>
          {column.cell(row)}
        </td>
      ))}
    </>
  );
}

const Cells = memo(RowCells) as typeof RowCells;

// React writes an input's attributes again whenever it renders one.
const Check = memo(({ selected }: { selected: boolean }) => (
  <td className="grid-check">
    <input type="checkbox" tabIndex={-1} aria-label="Selected" checked={selected} readOnly />
  </td>
));

type HeadingProps<Row> = { column: Column<Row>; sort: Sort; onSort: (sort: Sort) => void };

function Heading<Row>({ column, sort, onSort }: HeadingProps<Row>): ReactElement {
  const sorted = sort.column === column.id;
  const descending = sorted ? !sort.descending : Boolean(column.numeric);
  return (
    <th
      className={column.numeric ? "numeric" : undefined}
      style={{ width: column.width }}
      title={column.about}
      aria-sort={sorted ? (sort.descending ? "descending" : "ascending") : undefined}
    >
      {column.sortable ? (
        <button type="button" onClick={() => onSort({ column: column.id, descending })}>
          {column.title}
          {sorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
        </button>
      ) : (
        <span className={column.unlabelled ? "visually-hidden" : undefined}>{column.title}</span>
      )}
    </th>
  );
}

function gestureOf(event: KeyboardEvent | MouseEvent): Gesture {
  if (event.shiftKey) return "extend";
  return event.ctrlKey || event.metaKey ? "toggle" : "only";
}
