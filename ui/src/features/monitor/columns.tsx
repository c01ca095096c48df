import { CircleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { holdsFailures } from "../../api/broker";
import type { QueueRow } from "../../api/generated";
import { Badge } from "../../components/Badge";
import { bytes, count, rate, UNKNOWN } from "../../components/format";
import type { Column } from "../../components/grid/columns";
import { isHolding, isManifest } from "./roles";

export const COLUMNS: Column<QueueRow>[] = [
  {
    id: "name",
    title: "Queue",
    sortable: true,
    value: ({ name }) => name,
    cell: (queue) => (
      <span className="row" title={queue.name}>
        <QueueName name={queue.name} />
        {holdsFailures(queue) && Boolean(queue.ready) && (
          <CircleAlert className="text-bad" role="img" aria-label="Holds failed messages" />
        )}
        {isHolding(queue) && (
          <Badge
            tone="warning"
            title="Keeps messages while their queue is replaced. A deployment puts them back."
          >
            Holding
          </Badge>
        )}
        {isManifest(queue) && (
          <Badge title="A stream of the designs deployed here, which parties read. It cannot be purged or collected.">
            Manifest
          </Badge>
        )}
        {queue.state !== null && !["running", "idle"].includes(queue.state) && (
          <Badge tone="warning">{queue.state}</Badge>
        )}
      </span>
    ),
  },
  word("Type", 70, ({ queue_type }) => queue_type),
  word("Durable", 72, ({ durable }) => (durable ? "yes" : "no")),
  figure("memory", "Memory", 76, bytes),
  figure("ready", "Ready", 80, count),
  { ...figure("unacked", "Unacked", 78, count), about: "Unacknowledged" },
  figure("total", "Total", 80, count),
  figure("consumers", "Consumers", 92, count),
  { ...figure("incoming_rate", "Incoming", 80, rate), about: "Incoming rate" },
  { ...figure("delivery_rate", "Delivery", 76, rate), about: "Delivery rate" },
  { ...figure("ack_rate", "Ack", 80, rate), about: "Acknowledgement rate" },
];

type Figure = { [K in keyof QueueRow]: QueueRow[K] extends number | null ? K : never }[keyof QueueRow];

function figure(
  id: Figure,
  title: string,
  width: number,
  format: (value: number | null) => string,
): Column<QueueRow> {
  return {
    id,
    title,
    width,
    numeric: true,
    sortable: true,
    value: (queue) => queue[id],
    // Quiet zeros let the eye find the queues where something happens.
    cell: (queue) => (
      <span className={queue[id] && id !== "memory" ? undefined : "muted"}>{format(queue[id])}</span>
    ),
  };
}

function word(title: string, width: number, value: (queue: QueueRow) => string | null): Column<QueueRow> {
  return {
    id: title,
    title,
    width,
    sortable: true,
    value,
    cell: (queue) => <span className="muted">{value(queue) ?? UNKNOWN}</span>,
  };
}

function QueueName({ name }: { name: string }): ReactElement {
  const split = name.lastIndexOf(".") + 1;
  return (
    <span className="queue-name truncate">
      <bdi dir="ltr">
        <span className="muted">{name.slice(0, split)}</span>
        {name.slice(split)}
      </bdi>
    </span>
  );
}
