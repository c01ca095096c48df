import { type ReactElement, useState } from "react";
import { isStream, sumKnown } from "../../api/broker";
import { call, type Target } from "../../api/client";
import type { QueueRow } from "../../api/generated";
import { refresh } from "../../api/readings";
import { ConfirmDialog } from "../../components/ConfirmDialog";
import { count, counted } from "../../components/format";
import { Notice } from "../../components/Notice";
import { toast } from "../../components/Toasts";
import { isHolding } from "./roles";

type Props = { target: Target; guard: string | null; queues: QueueRow[]; onClose: () => void };

export function PurgeDialog({ target, guard, queues, onClose }: Props): ReactElement {
  // After an error part-way, trying again must not purge what has since arrived in the queues that were done.
  const [purged, setPurged] = useState<ReadonlyMap<string, number>>(new Map());
  const purgeable = queues.filter((queue) => !isStream(queue));
  const left = purgeable.filter(({ name }) => !purged.has(name));
  const ready = sumKnown(left.map((queue) => queue.ready));

  async function purge(confirm: string | undefined): Promise<void> {
    const done = new Map(purged);
    for (const { name } of left) {
      done.set(name, (await call("queues.purge", { ...target, queue: name, confirm })).purged);
      setPurged(new Map(done));
    }
    toast(`Purged ${counted(sumKnown([...done.values()]) ?? 0, "message")}`);
    void refresh("queues.list", "queues.show");
  }

  return (
    <ConfirmDialog
      danger
      wide
      title={`Purge ${counted(purgeable.length, "queue")} in ${target.group}?`}
      description="Every message that is ready at that moment is deleted for good. Those that a consumer holds stay."
      action={ready ? `Purge ${counted(ready, "message")}` : "Purge"}
      guard={guard}
      onConfirm={purge}
      onClose={onClose}
    >
      <ul className="tally">
        {queues.map((queue) => (
          <li key={queue.name}>
            <span>{queue.name}</span>
            {isStream(queue) ? (
              <span className="muted">left out: a stream cannot be purged</span>
            ) : (
              <strong>{purged.has(queue.name) ? "purged" : `${count(queue.ready)} ready`}</strong>
            )}
          </li>
        ))}
      </ul>
      {queues.some(isHolding) && (
        <Notice tone="warning" title="A holding queue keeps messages that have not been handled yet">
          <p>The next deployment would put them back in their own queue. Purged, they are lost.</p>
        </Notice>
      )}
    </ConfirmDialog>
  );
}
