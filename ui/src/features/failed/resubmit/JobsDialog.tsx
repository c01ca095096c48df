import { Send } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { ResubmitJob, ResubmitState } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Badge, type Tone } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { counted, moment } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { ErrorNotice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { CancelButton, ResumeButton, ResumeDialog } from "./JobControls";
import { destinationOf, exceptionsOf, isResumable, outcomeOf, paceOf } from "./jobs";
import { Results } from "./Results";
import { useSending } from "./sending";
import "./resubmit.css";

type Props = {
  target: Target;
  guard: string | null;
  /** The job to show first, in place of the newest. */
  first?: number;
  onClose: () => void;
  onOpenMessage?: (id: number) => void;
};

const PAGE = 100;

export function JobsDialog({ target, guard, first, onClose, onOpenMessage }: Props): ReactElement {
  const [chosen, setChosen] = useState(first);
  const [starts, setStarts] = useState<number[]>([]);
  const [resuming, setResuming] = useState<ResubmitJob>();
  const request = { ...target, before: starts.at(-1), limit: PAGE };
  const { data, error, retry } = useReading("resubmit.list", request, { every: 1000, keep: true });
  const problem = useSending(target).error ?? error;
  const jobs = data?.jobs ?? [];
  const job = jobs.find(({ id }) => id === chosen) ?? jobs[0];

  if (resuming)
    return <ResumeDialog {...{ target, guard }} job={resuming} onClose={() => setResuming(undefined)} />;

  function open(id: number): void {
    onClose();
    onOpenMessage?.(id);
  }

  function content(): ReactElement {
    if (!data) {
      return error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Reading the resubmits</LoadingState>
      );
    }
    if (!job) {
      return (
        <EmptyState
          icon={Send}
          title={starts.length > 0 ? "No older resubmits" : "Nothing has been resubmitted yet"}
        >
          Each resubmit is listed here, with what became of every message.
        </EmptyState>
      );
    }
    return (
      <div className="resubmits">
        <LongList label="Resubmits" items={jobs} rowHeight={54}>
          {(row) => (
            <button type="button" aria-current={row.id === job.id} onClick={() => setChosen(row.id)}>
              <span className="row">
                <strong className="grow">{counted(row.total, "message")}</strong>
                <State job={row} />
              </span>
              <span className="muted truncate">{moment(row.started_at)}</span>
            </button>
          )}
        </LongList>
        <section className="page" aria-label="Resubmit">
          <header className="row">
            <div className="grow">
              <h3>{outcomeOf(job)}</h3>
              <p className="muted sentence">
                {[destinationOf(job), ...paceOf(job), `by ${job.author}`].join(" · ")}
              </p>
              {job.stop_reason && <p className="text-warning sentence">{job.stop_reason}</p>}
            </div>
            {job.state === "running" && <CancelButton key={job.id} job={job} />}
            {isResumable(job) && <ResumeButton onClick={() => setResuming(job)} />}
          </header>
          {problem && <ErrorNotice error={problem} />}
          <Results key={job.id} job={job} onOpen={open} />
        </section>
      </div>
    );
  }

  return (
    <Dialog broad title={`Resubmits in ${target.group}`} onClose={onClose}>
      {content()}
      <footer>
        <div className="row grow">
          {starts.length > 0 && <Button onClick={() => setStarts(starts.slice(0, -1))}>Newer</Button>}
          {jobs.length === PAGE && (
            <Button onClick={() => setStarts([...starts, (jobs.at(-1) as ResubmitJob).id])}>Older</Button>
          )}
        </div>
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  );
}

const STATES: Record<ResubmitState, [string, Tone]> = {
  running: ["Running", "accent"],
  done: ["Done", "good"],
  cancelled: ["Cancelled", "neutral"],
  stopped: ["Stopped", "warning"],
  interrupted: ["Interrupted", "warning"],
};

function State({ job }: { job: ResubmitJob }): ReactElement {
  const [exception] = job.state === "done" ? exceptionsOf(job) : [];
  const [text, tone] = STATES[job.state];
  return <Badge tone={exception ? "warning" : tone}>{exception ?? text}</Badge>;
}
