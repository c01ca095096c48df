import { Download, Inbox } from "lucide-react";
import { type ReactElement, useId } from "react";
import type { Failures } from "../../../api/broker";
import type { Target } from "../../../api/client";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { Switch } from "../../../components/Field";
import { count } from "../../../components/format";
import { JobProgress } from "../../../components/JobProgress";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { Remedy } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { type Collect, collectedText } from "./useCollect";

type Props = {
  failures: Failures;
  collect: Collect;
  /** Whether the solution has dead-letter queues of its own. */
  designed: boolean;
  onSources: () => void;
};

/** The foot of the view: whether messages are coming in, and how many wait. */
export function Collecting({
  failures: { summary, waiting },
  collect,
  designed,
  onSources,
}: Props): ReactElement {
  const id = useId();
  const collecting = summary.data?.collecting ?? false;
  return (
    <footer className="collecting">
      <Switch
        id={id}
        aria-describedby={`${id}-help`}
        needs="failed.collecting"
        on={collecting}
        disabled={!summary.data}
        onChange={(on) => (on && !designed ? onSources() : collect.turn(on).catch(toastError))}
      />
      <label htmlFor={id}>Keep collecting</label>
      <span id={`${id}-help`} className="grow muted truncate">
        Moves failed messages off the broker, into Harebell's database.
      </span>
      {designed && (
        <>
          <Badge tone={waiting && !collecting ? "warning" : "neutral"}>
            {waiting === null ? "Unknown how many wait" : `${count(waiting)} on the broker`}
          </Badge>
          <Button
            tone="quiet"
            needs="failed.collect"
            icon={Download}
            disabled={collect.busy || (collecting && waiting === 0)}
            onClick={() => collect.now()}
          >
            Collect now
          </Button>
        </>
      )}
      <Button tone="quiet" icon={Inbox} onClick={onSources}>
        Sources
      </Button>
    </footer>
  );
}

type StatusProps = { target: Target; failures: Failures; collect: Collect };

export function CollectStatus({
  target,
  failures: { summary },
  collect: { job },
}: StatusProps): ReactElement {
  const trouble = summary.data?.collecting ? summary.data.collector_error : null;
  const dismiss = <Button onClick={job.dismiss}>Dismiss</Button>;
  return (
    <>
      {job.progress && <JobProgress showRate progress={job.progress} onCancel={job.cancel} />}
      {job.error && <ErrorNotice error={job.error} actions={dismiss} />}
      {job.result && (
        <Notice tone="warning" title={collectedText(job.result)} actions={dismiss}>
          {job.result.held.map(({ queue, holder, is_here }) => (
            <p key={queue}>
              {queue} is left to {holder}, which collects it into {is_here ? "this" : "another"} database.
            </p>
          ))}
          {job.result.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      {trouble && (
        <ErrorNotice
          error={trouble}
          actions={<Remedy error={trouble} target={target} onRetry={summary.retry} />}
        />
      )}
    </>
  );
}
