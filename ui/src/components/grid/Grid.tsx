// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a table is the element that ARIA names for a grid
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactElement, useId, useMemo, useRef } from "react";
import { counted } from "../format";
import { rowsMovedBy } from "../listKeys";
import { copyText } from "../Toasts";
import { type Column, type Sort, tabulate } from "./columns";
import { type Gesture, NO_ROWS, pick, type RowSelection, step } from "./selection";
import "./grid.css";

type Props<Row, K> = {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  rowKey: (row: Row) => K;
  selection: RowSelection<K>;
  onSelect: (selection: RowSelection<K>) => void;
  sort: Sort;
  onSort: (sort: Sort) => void;
};

const ROW_HEIGHT = 32;
const CHECK_WIDTH = 36;
const MIN_FLEXIBLE_WIDTH = 130;

/** A table that renders only the rows in sight. It is one tab stop, and the arrow keys move within it. */
export function Grid<Row, K extends string | number>(props: Props<Row, K>): ReactElement {
  const { label, rows, columns, rowKey, selection, onSelect } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const order = useMemo(() => rows.map(rowKey), [rows, rowKey]);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });
  const items = virtual.getVirtualItems();
  const cursor = selection.cursor === null ? -1 : order.indexOf(selection.cursor);
  const allSelected = order.every((key) => selection.keys.has(key));
  const selectAll = (): void => onSelect({ ...selection, keys: new Set(order) });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const command = event.ctrlKey || event.metaKey;
    const distance = rowsMovedBy(event.key, scroller.current?.clientHeight ?? 0, ROW_HEIGHT);
    const next = distance === undefined ? undefined : step(selection, order, distance);

    if (next !== undefined) {
      onSelect(command ? { ...selection, cursor: next } : pick(selection, order, next, gestureOf(event)));
      virtual.scrollToIndex(order.indexOf(next));
    } else if (event.key === " " && selection.cursor !== null) {
      onSelect(pick(selection, order, selection.cursor, "toggle"));
    } else if (event.key === "Escape") onSelect(NO_ROWS);
    else if (command && event.key === "a") selectAll();
    else if (command && event.key === "c") {
      copyRows(
        rows.filter((row) => selection.keys.has(rowKey(row))),
        columns,
      );
    } else return;
    event.preventDefault();
  }

  return (
    <div className="grid" ref={scroller}>
      <table
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-multiselectable
        aria-rowcount={rows.length + 1}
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
                onChange={() => (allSelected ? onSelect(NO_ROWS) : selectAll())}
              />
            </th>
            {columns.map((column) => (
              <Heading key={column.id} column={column} sort={props.sort} onSort={props.onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: (items[0]?.start ?? ROW_HEIGHT) - ROW_HEIGHT }} />
          {items.map(({ index }) => {
            const row = rows[index] as Row;
            const key = rowKey(row);
            const choose = (event: MouseEvent): void => {
              const onBox = !event.shiftKey && (event.target as HTMLElement).closest(".grid-check");
              onSelect(pick(selection, order, key, onBox ? "toggle" : gestureOf(event)));
              event.currentTarget.closest("table")?.focus({ preventScroll: true });
            };
            return (
              <tr
                key={key}
                id={`${id}-${index}`}
                className={index === cursor ? "grid-row cursor" : "grid-row"}
                aria-rowindex={index + 2}
                aria-selected={selection.keys.has(key)}
                onClick={choose}
              >
                <td className="grid-check">
                  <input
                    type="checkbox"
                    tabIndex={-1}
                    aria-label="Selected"
                    checked={selection.keys.has(key)}
                    readOnly
                  />
                </td>
                {columns.map((column) => (
                  <td key={column.id} className={column.numeric ? "numeric" : undefined}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            );
          })}
          <tr style={{ height: virtual.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}

export function copyRows<Row>(rows: Row[], columns: Column<Row>[]): void {
  if (rows.length > 0) copyText(tabulate(rows, columns), counted(rows.length, "row"));
}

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
        column.title
      )}
    </th>
  );
}

function gestureOf(event: KeyboardEvent | MouseEvent): Gesture {
  if (event.shiftKey) return "extend";
  return event.ctrlKey || event.metaKey ? "toggle" : "only";
}
