import { type ReactElement, useState } from "react";
import { sumKnown } from "../../api/broker";
import { call, type Target } from "../../api/client";
import type { QueueRow } from "../../api/generated";
import { refresh } from "../../api/readings";
import { ConfirmDialog } from "../../components/ConfirmDialog";
import { count, counted } from "../../components/format";
import { toast } from "../../components/Toasts";

type Props = { target: Target; guard: string | null; queues: QueueRow[]; onClose: () => void };

export function PurgeDialog({ target, guard, queues, onClose }: Props): ReactElement {
  // After an error part-way, trying again must not purge what has since arrived in the queues that were done.
  const [purged, setPurged] = useState<ReadonlyMap<string, number>>(new Map());
  const left = queues.filter(({ name }) => !purged.has(name));
  const ready = sumKnown(left.map((queue) => queue.ready));

  async function purge(confirm: string | undefined): Promise<void> {
    const done = new Map(purged);
    for (const { name } of left) {
      done.set(name, (await call("queues.purge", { ...target, queue: name, confirm })).purged);
      setPurged(new Map(done));
    }
    toast(`Purged ${counted(sumKnown([...done.values()]) ?? 0, "message")}`);
    void refresh("queues.list");
  }

  return (
    <ConfirmDialog
      danger
      wide
      title={`Purge ${counted(queues.length, "queue")} in ${target.group}?`}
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
            <strong>{purged.has(queue.name) ? "purged" : `${count(queue.ready)} ready`}</strong>
          </li>
        ))}
      </ul>
    </ConfirmDialog>
  );
}
