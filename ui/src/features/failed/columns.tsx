import { Pencil } from "lucide-react";
import type { ReactElement } from "react";
import type { FailedRow } from "../../api/generated";
import { Badge } from "../../components/Badge";
import { age, bytes, count, moment, UNKNOWN } from "../../components/format";
import type { Column } from "../../components/grid/columns";
import { useNow } from "../../components/time";
import { reasonText } from "./reasons";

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
  width: 112,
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
      {row.routing_key}
    </span>
  ),
};

const reason: Column<FailedRow> = {
  id: "reason",
  title: "Reason",
  value: (row) => row.error ?? row.reason,
  cell: (row) => (
    <span className="row">
      <span className="truncate" title={row.error ?? undefined}>
        {row.error === null ? reasonText(row.reason) : <ErrorLine reason={row.reason} error={row.error} />}
      </span>
      <Marks row={row} />
    </span>
  ),
};

export const NARROW_COLUMNS: Column<FailedRow>[] = [failed, party, topic, reason];

export const COLUMNS: Column<FailedRow>[] = [
  failed,
  { ...party, width: 130 },
  { ...topic, width: 180 },
  reason,
  {
    id: "attempts",
    title: "Attempts",
    width: 76,
    numeric: true,
    value: (row) => row.attempts,
    cell: (row) => <span className="muted">{count(row.attempts)}</span>,
  },
  {
    id: "body",
    title: "Body",
    value: (row) => row.preview,
    cell: (row) => <span className="mono muted">{row.preview}</span>,
  },
  {
    id: "size",
    title: "Size",
    width: 84,
    numeric: true,
    value: (row) => row.size,
    cell: (row) => <span className="muted">{bytes(row.size)}</span>,
  },
];

export function Marks({ row }: { row: FailedRow }): ReactElement {
  return (
    <>
      {row.edited && (
        <Badge tone="accent" icon={Pencil}>
          Edited
        </Badge>
      )}
      {row.status === "sending" && <Badge>Sending</Badge>}
      {row.status === "unknown" && <Badge tone="warning">May have been sent</Badge>}
      {row.status === "unresolved" && row.resubmit_error !== null && (
        <Badge tone="bad" title={row.resubmit_error}>
          Not sent
        </Badge>
      )}
    </>
  );
}

/** An ordinary error speaks for itself. Its causes follow as far as there is room. */
function ErrorLine({ reason, error }: { reason: string; error: string }): ReactElement {
  const [first, ...causes] = error.split("\n");
  return (
    <>
      {reason !== "error" && `${reasonText(reason)}: `}
      {first}
      <span className="muted">{causes.map((cause) => `: ${cause}`).join("")}</span>
    </>
  );
}

function Age({ time }: { time: number }): ReactElement {
  return (
    <time className="muted" title={moment(time)}>
      {age(time, useNow())}
    </time>
  );
}
