import { X } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { call, needsPassword, type Target } from "../../../api/client";
import type { ResubmitJob } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button, IconButton, Spinner } from "../../../components/Button";
import { count, fullStop, rate } from "../../../components/format";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { askPassword } from "../../../components/PasswordDialog";
import { toastError } from "../../../components/Toasts";
import { CancelButton, ResumeButton, ResumeDialog } from "./JobControls";
import { JobsDialog } from "./JobsDialog";
import { destinationOf, exceptionsOf, isResumable, outcomeOf, settled } from "./jobs";
import { duration } from "./Pace";
import { useIsMissing } from "./queues";
import { RedirectsDialog } from "./RedirectsDialog";
import {
  clearNews,
  dismiss,
  endOf,
  noteRunning,
  recentJobs,
  refreshAfterSending,
  useDismissed,
  useSending,
} from "./sending";
import "./resubmit.css";

type Props = { target: Target; guard: string | null; onOpenMessage?: (id: number) => void };

type Shown = { results: number } | { resume: ResubmitJob } | { redirect: string };

/** The group's running resubmits, whichever process runs them, and the last one that needs a look. */
export function ResubmitStatus({ target, guard, onOpenMessage }: Props): ReactElement {
  const { starting, error, toGroup, warnings = [], watched = [] } = useSending(target);
  const { ends } = useDismissed();
  const [shown, show] = useState<Shown>();
  const [wasRunning, setRunning] = useState(false);
  const every = starting || wasRunning ? 500 : 3000;
  const { data, error: stale } = useReading("resubmit.list", recentJobs(target), { every });
  const jobs = data?.jobs;
  const running = jobs?.filter(({ state }) => state === "running") ?? [];
  if (wasRunning !== running.length > 0) setRunning(!wasRunning);

  const { solution, group } = target;
  useEffect(() => {
    if (jobs) noteRunning({ solution, group }, jobs);
  }, [solution, group, jobs]);
  useEffect(() => (wasRunning ? () => void refreshAfterSending() : undefined), [wasRunning]);

  // What stopped by itself waits to be seen. Other ends matter only to whoever watched, and until the next job.
  const ended = jobs?.find(
    (job, at) =>
      !ends.includes(endOf(job)) &&
      (job.state === "stopped" ||
        job.state === "interrupted" ||
        (at === 0 &&
          watched.includes(job.id) &&
          job.state !== "running" &&
          (job.sent < job.total || job.failed_again > 0))),
  );
  const close = (): void => show(undefined);
  const clear = <IconButton icon={X} label="Dismiss" onClick={() => clearNews(target)} />;

  return (
    <>
      {starting && (
        <div className="job resubmit-job starting" role="status">
          <Spinner />
          <span className="grow">Starting to resubmit</span>
          <Button onClick={() => call("job.cancel", { job: starting.job }).catch(toastError)}>Cancel</Button>
        </div>
      )}
      {running.map((job) => (
        <Running
          key={job.id}
          job={job}
          isStale={stale !== undefined}
          onResults={() => show({ results: job.id })}
        />
      ))}
      {error && (
        <ErrorNotice
          error={error}
          actions={
            <>
              {needsPassword(error) && (
                <Button
                  needs="group.password"
                  onClick={() => askPassword({ solution, group: toGroup ?? group })}
                >
                  Enter password
                </Button>
              )}
              {clear}
            </>
          }
        />
      )}
      {warnings.length > 0 && (
        <Notice tone="neutral" title={warnings.map(fullStop).join(" ")} actions={clear} />
      )}
      {ended && <Ended target={target} job={ended} show={show} />}
      {shown && "results" in shown && (
        <JobsDialog
          target={target}
          guard={guard}
          first={shown.results}
          onOpenMessage={onOpenMessage}
          onClose={close}
        />
      )}
      {shown && "resume" in shown && (
        <ResumeDialog target={target} guard={guard} job={shown.resume} onClose={close} />
      )}
      {shown && "redirect" in shown && (
        <RedirectsDialog target={target} from={shown.redirect} onClose={close} />
      )}
    </>
  );
}

type RunningProps = { job: ResubmitJob; isStale: boolean; onResults: () => void };

function Running({ job, isStale, onResults }: RunningProps): ReactElement {
  const done = settled(job);
  const perSecond = useRate(done);
  const pace = perSecond ? [rate(perSecond), `${duration((job.total - done) / perSecond)} left`] : [];
  return (
    <div className="job resubmit-job" role="status">
      <Spinner />
      <div className="grow">
        <div className="row">
          <span className="grow truncate">
            Resubmitting {destinationOf(job)} <span className="muted">· {job.author}</span>
          </span>
          <span className="text-warning">{exceptionsOf(job).join(", ")}</span>
          <span className="muted">
            {[`${count(done)} of ${count(job.total)}`, ...(isStale ? ["no news from Harebell"] : pace)].join(
              " · ",
            )}
          </span>
        </div>
        <progress aria-label="Resubmitting" value={done} max={job.total} />
      </div>
      <Button tone="quiet" onClick={onResults}>
        Results
      </Button>
      <CancelButton job={job} />
    </div>
  );
}

/** Over the last seconds: a job may start slowly, or have been resumed. */
function useRate(done: number): number | null {
  const samples = useRef<Array<{ at: number; done: number }>>([]);
  const [perSecond, setRate] = useState<number | null>(null);
  useEffect(() => {
    const at = performance.now();
    samples.current = [...samples.current.slice(-9), { at, done }];
    const [first = { at, done }] = samples.current;
    if (at - first.at >= 900) setRate(((done - first.done) * 1000) / (at - first.at));
  }, [done]);
  return perSecond;
}

type EndedProps = { target: Target; job: ResubmitJob; show: (shown: Shown) => void };

function Ended({ target, job, show }: EndedProps): ReactElement {
  const { id, refused, unknown, stop_reason, options } = job;
  const results = useReading("resubmit.show", refused > 0 ? { id, outcome: "refused" } : null).data?.results;
  const doubts = useReading("resubmit.show", unknown > 0 ? { id, outcome: "unknown" } : null).data?.results;
  const isUsual = !options.to_group && !options.to_topic && !options.to_queues?.length;
  const selection = results && isUsual && { ids: results.map((result) => result.id) };
  const routes = useReading("failed.preview", selection ? { ...target, selection } : null, {
    every: 3000,
  }).data;
  const isMissing = useIsMissing(target);
  const lost = routes?.destinations.find(({ queues }) => queues.some(isMissing));
  const from = lost?.redirected_from ?? lost?.queues[0];

  const actions = (
    <>
      {from !== undefined && <Button onClick={() => show({ redirect: from })}>Redirect…</Button>}
      <Button onClick={() => show({ results: id })}>Results</Button>
      {isResumable(job) && <ResumeButton onClick={() => show({ resume: job })} />}
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(job)} />
    </>
  );
  const errors = [...(doubts ?? []), ...(results ?? [])].map(({ error }) => error);
  const reasons = [...new Set([stop_reason, ...errors])].filter(Boolean);
  return (
    <Notice tone={job.state === "cancelled" ? "neutral" : "warning"} title={outcomeOf(job)} actions={actions}>
      {reasons.slice(0, 2).map((reason) => (
        <p key={reason} className="sentence truncate">
          {reason}
        </p>
      ))}
    </Notice>
  );
}
