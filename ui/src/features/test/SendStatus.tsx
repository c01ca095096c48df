import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Sent } from "../../api/generated";
import type { Job } from "../../api/jobs";
import { Button, IconButton } from "../../components/Button";
import { count, sentence } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { ErrorNotice, Notice } from "../../components/Notice";
import { useSettled } from "../../components/time";

type Props = { job: Job<Sent>; onShowFailed: () => void };

/** A send that is taking a while, or that did not go well. */
export function SendStatus({ job, onShowFailed }: Props): ReactElement | undefined {
  // Most sends end at once, and must not shake the column.
  const isLong = useSettled(job.id ?? "") === job.id;
  const dismiss = <IconButton icon={X} label="Dismiss" onClick={job.dismiss} />;
  if (job.progress && isLong) return <JobProgress progress={job.progress} onCancel={job.cancel} />;
  if (job.error) return <ErrorNotice error={job.error} actions={dismiss} />;
  if (!job.result) return undefined;

  const { sent, undelivered, kept, error, warnings } = job.result;
  if (!error)
    return warnings.length > 0 ? (
      <Notice tone="warning" title={warnings.join(" ")} actions={dismiss} />
    ) : undefined;
  return (
    <Notice tone="bad" title={`${count(sent)} sent, ${count(undelivered)} undelivered`} actions={dismiss}>
      <p>{sentence(error)}</p>
      {kept > 0 && <Button onClick={onShowFailed}>Show {count(kept)} kept in Failed</Button>}
    </Notice>
  );
}
