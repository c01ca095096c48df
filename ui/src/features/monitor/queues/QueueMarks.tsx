import { CircleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { QueueRow } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { isHolding, isLogReader, isManifest } from "../roles";

/** What is unusual about a queue, beside its name. */
export function QueueMarks({ queue }: { queue: QueueRow }): ReactElement {
  return (
    <>
      {queue.purpose === "failures" && Boolean(queue.ready) && (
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
      {queue.link !== null && (
        <Badge title={`Messages wait in it until ${queue.link} has forwarded them.`}>Link</Badge>
      )}
      {isManifest(queue) && (
        <Badge title="A stream of the designs deployed here, which parties read. It cannot be purged or collected.">
          Manifest
        </Badge>
      )}
      {isLogReader(queue) && (
        <Badge title="Harebell reads the broker's log through it. It goes by itself when nobody looks at the log.">
          Log reader
        </Badge>
      )}
      {queue.state !== null && !["running", "idle"].includes(queue.state) && (
        <Badge tone="warning">{queue.state}</Badge>
      )}
    </>
  );
}
