import { Download } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import { type Failures, isStream, useQueues } from "../../api/broker";
import { call, type Response, type Target } from "../../api/client";
import { useJob } from "../../api/jobs";
import { refresh } from "../../api/readings";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { Switch } from "../../components/Field";
import { count, counted } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { ErrorNotice } from "../../components/Notice";
import { Remedy } from "../../components/State";
import { toast, toastError } from "../../components/Toasts";
import { QueueField } from "./QueueField";

export function Collecting({
  target,
  failures: { summary, waiting },
}: {
  target: Target;
  failures: Failures;
}): ReactElement {
  const id = useId();
  const job = useJob<Response<"failed.collect">>(`collect ${target.solution}/${target.group}`);
  const [choosing, setChoosing] = useState(false);
  const collecting = summary.data?.collecting ?? false;
  const trouble = collecting ? summary.data?.collector_error : null;

  function turn(on: boolean): void {
    call("failed.collecting", { ...target, on }).then(() => refresh("failed.summary"), toastError);
  }

  async function collect(queues?: string[]): Promise<void> {
    const done = await job.start("Collecting", (job) =>
      call("failed.collect", { ...target, job, queues, until_empty: true }),
    );
    void refresh("failed.summary", "failed.list", "queues.list");
    if (!done) return;
    const discarded = done.discarded > 0 ? `, and discarded ${count(done.discarded)} that had expired` : "";
    toast(`Collected ${counted(done.collected, "message")}${discarded}`);
  }

  return (
    <>
      <div className="collecting">
        <Switch
          id={id}
          aria-describedby={`${id}-help`}
          on={collecting}
          disabled={!summary.data}
          onChange={turn}
        />
        <label htmlFor={id}>Keep collecting</label>
        <span id={`${id}-help`} className="grow muted">
          Moves failed messages off the broker, into Harebell's database.
        </span>
        <Badge tone={waiting && !collecting ? "warning" : "neutral"}>
          {waiting === null ? "Unknown how many wait" : `${count(waiting)} on the broker`}
        </Badge>
        <Button
          icon={Download}
          disabled={job.progress !== undefined || (collecting && !trouble)}
          onClick={() => collect()}
        >
          Collect now
        </Button>
        <Button tone="quiet" disabled={job.progress !== undefined} onClick={() => setChoosing(true)}>
          From another queue…
        </Button>
      </div>
      {job.progress && <JobProgress showRate progress={job.progress} onCancel={job.cancel} />}
      {job.error && (
        <ErrorNotice error={job.error} actions={<Button onClick={job.dismiss}>Dismiss</Button>} />
      )}
      {trouble && (
        <ErrorNotice
          error={trouble}
          actions={<Remedy error={trouble} target={target} onRetry={() => turn(true)} />}
        />
      )}
      {choosing && (
        <OtherQueueDialog
          target={target}
          onCollect={(queue) => void collect([queue])}
          onClose={() => setChoosing(false)}
        />
      )}
    </>
  );
}

type DialogProps = { target: Target; onCollect: (queue: string) => undefined; onClose: () => void };

function OtherQueueDialog({ target, onCollect, onClose }: DialogProps): ReactElement {
  const [queue, setQueue] = useState("");
  const found = useQueues(target).data?.queues.find(({ name }) => name === queue);
  const error =
    found && isStream(found) ? "This is a stream, and messages cannot be moved out of one." : undefined;
  const warning =
    found?.owner?.role === "holding"
      ? "These messages have not failed. The next deployment would put them back in their own queue."
      : undefined;
  const ready = error ? undefined : found?.ready;
  return (
    <FormDialog
      wide
      title="Collect from another queue"
      description="For a dead-letter or error queue that is not part of this design. Every message in it is moved off the broker, into Harebell's database on this computer."
      action={ready ? `Move ${counted(ready, "message")}` : "Move its messages"}
      ready={queue !== "" && !error}
      onSubmit={() => onCollect(queue)}
      onClose={onClose}
    >
      <QueueField
        target={target}
        label="Queue"
        error={error}
        warning={warning}
        value={queue}
        onChange={setQueue}
      />
    </FormDialog>
  );
}
