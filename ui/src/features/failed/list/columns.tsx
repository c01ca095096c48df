import type { ReactElement } from "react";
import type { FailedRow } from "../../../api/generated";
import { bytes, count, UNKNOWN } from "../../../components/format";
import type { Column } from "../../../components/grid/columns";
import { Age } from "../Age";
import { Failure } from "./Failure";
import { Marks } from "./Marks";

const failed: Column<FailedRow> = {
  id: "failed",
  title: "Failed",
  width: 92,
  sortable: true,
  value: (row) => new Date(row.failed_at).toISOString(),
  cell: (row) => <Age time={row.failed_at} />,
};

const party: Column<FailedRow> = {
  id: "party",
  title: "Party",
  about: "Party, or the queue where it failed",
  width: 116,
  value: (row) => row.party ?? row.origin_queue,
  cell: (row) => (
    <span title={row.origin_queue ?? undefined}>{row.party ?? row.origin_queue ?? UNKNOWN}</span>
  ),
};

const topic: Column<FailedRow> = {
  id: "topic",
  title: "Topic",
  width: 150,
  value: (row) => row.routing_key,
  cell: (row) => (
    <span className="mono" title={row.routing_key}>
      {row.routing_key || UNKNOWN}
    </span>
  ),
};

const reason: Column<FailedRow> = {
  id: "reason",
  title: "Reason",
  value: (row) => row.error ?? row.reason,
  cell: (row) => <Reason row={row} preview={row.preview} />,
};

const reasonAlone: Column<FailedRow> = { ...reason, cell: (row) => <Reason row={row} /> };

const attempts: Column<FailedRow> = {
  id: "attempts",
  title: "Attempts",
  width: 76,
  numeric: true,
  value: (row) => row.attempts,
  cell: (row) => <span className="muted">{count(row.attempts)}</span>,
};

const body: Column<FailedRow> = {
  id: "body",
  title: "Body",
  value: (row) => row.preview,
  cell: (row) => <span className="mono muted">{row.preview}</span>,
};

const size: Column<FailedRow> = {
  id: "size",
  title: "Size",
  width: 76,
  numeric: true,
  value: (row) => row.size,
  cell: (row) => <span className="muted">{bytes(row.size)}</span>,
};

export const ALL_COLUMNS: Column<FailedRow>[] = [failed, party, topic, reasonAlone, attempts, body, size];

/** The width from which there is a column of bodies. */
export const WITH_BODY = 1240;

/** The columns for each width, from the widest. */
const LAYOUTS: Array<{ from: number; columns: Column<FailedRow>[] }> = [
  { from: WITH_BODY, columns: ALL_COLUMNS },
  { from: 880, columns: [failed, { ...party, width: 140 }, { ...topic, width: 170 }, reason, size] },
  { from: 700, columns: [failed, party, topic, reason] },
  { from: 500, columns: [failed, party, reason] },
  { from: 0, columns: [failed, reason] },
];

export function columnsFor(width: number): Column<FailedRow>[] {
  return LAYOUTS.find(({ from }) => width >= from)?.columns ?? ALL_COLUMNS;
}

function Reason({ row, preview }: { row: FailedRow; preview?: string }): ReactElement {
  return (
    <span className="failed-reason">
      <Failure reason={row.reason} error={row.error} preview={preview} />
      <Marks row={row} />
    </span>
  );
}
