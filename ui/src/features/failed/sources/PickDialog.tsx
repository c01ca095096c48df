import { type ReactElement, useState } from "react";
import { isStream, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { counted } from "../../../components/format";
import { QueueField } from "../resubmit/QueueField";

type Props = { target: Target; onPick: (queue: string) => Promise<void>; onClose: () => void };

export function PickDialog({ target, onPick, onClose }: Props): ReactElement {
  const [queue, setQueue] = useState("");
  const found = useQueues(target).data?.queues.find(({ name }) => name === queue);
  const error =
    found && isStream(found) ? "This is a stream, and messages cannot be moved out of one." : undefined;
  return (
    <FormDialog
      wide
      title="Pick another queue"
      description="It is listed among the sources, to be peeked at or collected. Nothing is moved yet."
      action="Add to the sources"
      ready={found !== undefined && !error}
      onSubmit={() => onPick(queue)}
      onClose={onClose}
    >
      <QueueField
        target={target}
        label="Queue"
        error={error}
        warning={found && warning(found)}
        value={queue}
        onChange={setQueue}
      />
    </FormDialog>
  );
}

function warning({ owner, consumers }: QueueRow): string | undefined {
  if (owner?.role === "holding") {
    return "These messages have not failed. The next deployment would put them back in their own queue.";
  }
  return consumers
    ? `It has ${counted(consumers, "consumer")}, from which collecting would take messages.`
    : undefined;
}
