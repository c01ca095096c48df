import { type ReactElement, type ReactNode, useState } from "react";
import { call, type Request, type Target } from "../../api/client";
import type { FailedFilter, FailedRow, Resubmission } from "../../api/generated";
import { type Job, useJob } from "../../api/jobs";
import { refresh } from "../../api/readings";
import { Button } from "../../components/Button";
import { count, counted } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { ErrorNotice, Notice } from "../../components/Notice";
import { toast } from "../../components/Toasts";
import { type Batch, lacksOrigin, ResubmitDialog } from "./ResubmitDialog";

export type Resubmit = {
  job: Job<Resubmission>;
  busy: boolean;
  some: (rows: FailedRow[]) => void;
  all: (filter: FailedFilter, total: number) => void;
  /** To be rendered: the question that comes before sending, when there is one. */
  dialog: ReactNode;
};

export function useResubmit(target: Target, guard: string | null, onAllSent: () => void): Resubmit {
  const job = useJob<Resubmission>(`resubmit ${target.solution}/${target.group}`);
  const [asking, setAsking] = useState<Batch | null>(null);

  async function send(
    batch: Batch,
    answers: Pick<Request<"failed.resubmit">, "confirm" | "to_queue">,
  ): Promise<void> {
    // The limit keeps the work to the number that was confirmed, though more may match by now.
    const which =
      "rows" in batch
        ? { selection: { ids: batch.rows.map(({ id }) => id) } }
        : { selection: { all: batch.filter }, limit: batch.total };
    const result = await job.start("Resubmitting", (id) =>
      call("failed.resubmit", { ...target, ...which, ...answers, job: id }),
    );
    void refresh("failed.list", "failed.summary", "failed.show");
    if (result && result.not_sent === 0 && !result.cancelled && result.warnings.length === 0) {
      job.dismiss();
      toast(`Resubmitted ${counted(result.resubmitted, "message")}`);
      onAllSent();
    }
  }

  return {
    job,
    busy: job.progress !== undefined,
    some(rows) {
      const plain =
        rows.length === 1 &&
        rows.every((row) => row.status === "unresolved" && row.reason !== "removed" && !lacksOrigin(row));
      if (plain) void send({ rows }, {});
      else setAsking({ rows });
    },
    all: (filter, total) => setAsking({ filter, total }),
    dialog: asking && (
      <ResubmitDialog
        target={target}
        guard={guard}
        batch={asking}
        onSend={(answers) => void send(asking, answers)}
        onClose={() => setAsking(null)}
      />
    ),
  };
}

type StatusProps = { job: Job<Resubmission>; onOpen: (id: number) => void };

export function ResubmitStatus({ job, onOpen }: StatusProps): ReactElement | undefined {
  const dismiss = <Button onClick={job.dismiss}>Dismiss</Button>;
  if (job.progress) return <JobProgress showRate progress={job.progress} onCancel={job.cancel} />;
  if (job.error) return <ErrorNotice error={job.error} actions={dismiss} />;
  if (!job.result) return undefined;

  const { resubmitted, not_sent, cancelled, problems, warnings } = job.result;
  const sent = `${cancelled ? "Cancelled after resubmitting" : "Resubmitted"} ${counted(resubmitted, "message")}`;
  return (
    <Notice
      tone="warning"
      title={not_sent > 0 ? `${sent}; ${count(not_sent)} not sent` : sent}
      actions={dismiss}
    >
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
      <ul className="resubmit-problems">
        {problems.map(({ id, error }) => (
          <li key={id}>
            <button type="button" onClick={() => onOpen(id)}>
              Message {id}
            </button>{" "}
            {error}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
