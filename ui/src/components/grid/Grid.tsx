import { type ReactElement, useMemo } from "react";
import { counted } from "../format";
import { copyText } from "../Toasts";
import { type Column, type Sort, tabulate } from "./columns";
import { NO_ROWS, pick, type RowSelection } from "./selection";
import { Table } from "./Table";

type Props<Row, K> = {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  rowKey: (row: Row) => K;
  selection: RowSelection<K>;
  onSelect: (selection: RowSelection<K>) => void;
  sort: Sort;
  onSort: (sort: Sort) => void;
  /** What is copied, where that is more than what is shown. */
  copied?: Column<Row>[];
  onOpen?: (row: Row) => void;
  /** It takes the focus as it appears, with the cursor's row in sight. */
  resume?: boolean;
  onView?: (start: number, end: number) => void;
};

/** A table of rows that are all at hand. */
export function Grid<Row, K extends string | number>(props: Props<Row, K>): ReactElement {
  const { rows, selection, onSelect, copied, ...table } = props;
  const { rowKey, columns } = table;
  const order = useMemo(() => rows.map(rowKey), [rows, rowKey]);
  const isSelected = (row: Row): boolean => selection.keys.has(rowKey(row));
  return (
    <Table
      {...table}
      total={rows.length}
      rowAt={(index) => rows[index]}
      cursor={selection.cursor === null ? -1 : order.indexOf(selection.cursor)}
      isSelected={isSelected}
      allSelected={rows.every(isSelected)}
      onPick={(index, gesture) => {
        const key = order[index] as K;
        onSelect(gesture ? pick(selection, order, key, gesture) : { ...selection, cursor: key });
      }}
      onSelectAll={(all) => onSelect(all ? { ...selection, keys: new Set(order) } : NO_ROWS)}
      onCopy={() => copyRows(rows.filter(isSelected), copied ?? columns)}
    />
  );
}

export function copyRows<Row>(rows: Row[], columns: Column<Row>[]): void {
  if (rows.length > 0) copyText(tabulate(rows, columns), counted(rows.length, "row"));
}
