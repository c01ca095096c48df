import { type ReactElement, useState } from "react";
import { useQueues } from "../../api/broker";
import type { Target } from "../../api/client";
import type { FailedFilter, FailedRow } from "../../api/generated";
import { ConfirmDialog } from "../../components/ConfirmDialog";
import { count, counted } from "../../components/format";
import { Notice } from "../../components/Notice";
import { hasDraft } from "./drafts";
import { QueueField } from "./QueueField";
import { ReceiverField } from "./ReceiverField";
import { isUndelivered } from "./reasons";

export type Batch = { rows: FailedRow[] } | { filter: FailedFilter; total: number };

type Props = {
  target: Target;
  guard: string | null;
  batch: Batch;
  onSend: (answers: { confirm?: string; to_queue?: string }) => undefined;
  onClose: () => void;
};

export function ResubmitDialog({ target, guard, batch, onSend, onClose }: Props): ReactElement {
  const [queue, setQueue] = useState("");
  const rows = "rows" in batch ? batch.rows : [];
  const total = "rows" in batch ? rows.length : batch.total;
  const queues = useQueues(target).data?.queues;
  const names = new Set(queues?.map(({ name }) => name));
  // A rollback may have brought a removed queue back.
  const isGone = (row: FailedRow): boolean =>
    row.reason === "removed" && queues !== undefined && !names.has(row.origin_queue ?? "");
  const isLost = (row: FailedRow): boolean => lacksOrigin(row) || isGone(row);
  const lost = rows.filter(isLost).length;
  // A named queue takes the whole batch, so it is asked for only when no message has a place of its own.
  const asksQueue = lost > 0 && lost === total;
  const asksParty = asksQueue && rows.every(isUndelivered);
  const doubtful = rows.filter(({ status }) => status === "unknown").length;
  const unsaved = rows.filter(hasDraft).length;

  const destinations = new Map<string, number>();
  for (const row of rows.filter((row) => !isLost(row))) {
    const place = row.origin_queue ?? "Routed again by topic";
    destinations.set(place, (destinations.get(place) ?? 0) + 1);
  }

  return (
    <ConfirmDialog
      wide
      title={`Resubmit ${counted(total, "message")} in ${target.group}?`}
      description={
        asksParty
          ? "The send was not confirmed, yet some parties may have got it. It goes only to the one that you choose, and is then resolved."
          : asksQueue
            ? rows.some(isGone)
              ? "The queue where this waited was removed, so another has to be named."
              : "There is no record of where this failed, so a queue has to be named."
            : "Each goes back to the queue where it failed, with its saved edits."
      }
      action="Resubmit"
      guard={"rows" in batch && total === 1 ? null : guard}
      ready={!asksQueue || queue !== ""}
      onConfirm={(confirm) => onSend({ confirm, to_queue: asksQueue ? queue : undefined })}
      onClose={onClose}
    >
      {"filter" in batch && (
        <p>
          Every unresolved message{batch.filter.party && ` of ${batch.filter.party}`}
          {batch.filter.search && ` that matches “${batch.filter.search}”`}, on all pages. Any that may
          already have been sent are left out, as are refused and unanswered sends.
        </p>
      )}
      {destinations.size > 0 && (
        <ul className="tally">
          {[...destinations].map(([place, times]) => (
            <li key={place}>
              <span>{place}</span>
              <strong>{count(times)}</strong>
            </li>
          ))}
        </ul>
      )}
      {asksParty && <ReceiverField target={target} rows={rows} value={queue} onChange={setQueue} />}
      {asksQueue && !asksParty && (
        <QueueField target={target} label="Send to queue" value={queue} onChange={setQueue} />
      )}
      {lost > 0 && !asksQueue && (
        <Notice
          tone="warning"
          title={`${count(lost)} will stay, with no known queue to go back to. Resubmit those apart to name one.`}
        />
      )}
      {doubtful > 0 && (
        <Notice
          tone="warning"
          title={`${count(doubtful)} may already have been sent, and would then arrive twice.`}
        />
      )}
      {unsaved > 0 && (
        <Notice tone="warning" title={`Unsaved edits to ${counted(unsaved, "message")} will not be sent.`} />
      )}
    </ConfirmDialog>
  );
}

/** A message that reached nobody has no queue either, but can be routed again. */
export function lacksOrigin({ origin_queue, reason }: FailedRow): boolean {
  return origin_queue === null && reason !== "unroutable";
}
