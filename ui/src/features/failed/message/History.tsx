import type { ReactElement } from "react";
import type { AuditAction, FailedMessage, FailedRow } from "../../../api/generated";
import { counted, moment } from "../../../components/format";
import { Facts } from "../../../components/message/Facts";
import { reasonText } from "../reasons";
import { Deaths } from "./Parts";
import { Status } from "./Status";

type Props = { message: FailedMessage; onOpen: (id: number) => void };

export function History({ message, onOpen }: Props): ReactElement {
  const { chain, actions } = message;
  return (
    <div className="message-details">
      {chain.length > 1 && (
        <section aria-label="Failures">
          <h3>Failed {counted(chain.length, "time")}</h3>
          <ol className="chain">
            {chain.map((row) => (
              <Link key={row.id} row={row} isThis={row.id === message.id} onOpen={onOpen} />
            ))}
          </ol>
        </section>
      )}
      <section aria-label="Actions">
        <h3>In Harebell</h3>
        <ol className="deeds">
          <li>
            <p>Collected from {message.source_queue}</p>
            <p className="muted">{moment(message.collected_at)}</p>
          </li>
          {actions
            .toSorted((first, second) => first.id - second.id)
            .map(({ id, action, detail, author, at, count }) => (
              <li key={id}>
                <p>
                  {DEEDS[action] ?? action}
                  {count !== null && count > 1 && ` with ${counted(count - 1, "other")}`}
                  {detail && <span className="muted"> · {detail}</span>}
                </p>
                <p className="muted">
                  {moment(at)} · {author}
                </p>
              </li>
            ))}
        </ol>
      </section>
      <Deaths deaths={message.deaths} />
    </div>
  );
}

const DEEDS: Partial<Record<AuditAction, string>> = {
  edit: "Edited",
  note: "Note changed",
  resubmit: "Resubmitted",
  resume: "Resubmit resumed",
  discard: "Discarded",
  resolve: "Marked as resolved",
  restore: "Back to unresolved",
  undo: "Undone",
  export: "Exported",
  import: "Imported",
};

type LinkProps = { row: FailedRow; isThis: boolean; onOpen: (id: number) => void };

function Link({ row, isThis, onOpen }: LinkProps): ReactElement {
  return (
    <li>
      <button type="button" aria-current={isThis} disabled={isThis} onClick={() => onOpen(row.id)}>
        <span className="row">
          <span className="grow truncate">{row.error?.split("\n")[0] ?? reasonText(row.reason)}</span>
          <Status row={row} />
        </span>
        <span className="muted">
          {moment(row.failed_at)} · {isThis ? "This message" : `Message ${row.id}`}
        </span>
      </button>
    </li>
  );
}

export function Details({ message }: { message: FailedMessage }): ReactElement {
  const { exchange, knows_exchange, status, resolved_at } = message;
  return (
    <div className="message-details">
      <Facts
        facts={[
          ["Reason", reasonText(message.reason)],
          ["Reported by", message.framework],
          ["Host", message.host],
          ["Type", message.message_type],
          ["Message id", message.message_id],
          [knows_exchange ? "Sent to" : "Arrived through", exchange || "The default exchange"],
          ["Routing key", message.routing_key || null],
          ["Collected from", message.source_queue],
          ["Collected at", moment(message.collected_at)],
          [status === "discarded" ? "Discarded at" : "Resolved at", resolved_at && moment(resolved_at)],
          ["Number", `${message.id}`],
        ]}
      />
    </div>
  );
}
