import { type ReactNode, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { Mark, Marked, Selection } from "../../../api/generated";
import { useJob } from "../../../api/jobs";
import { refresh } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { count, counted } from "../../../components/format";
import { JobProgress } from "../../../components/JobProgress";
import { ErrorNotice } from "../../../components/Notice";
import { toast } from "../../../components/Toasts";
import { refreshFailed } from "../following";
import { MarkDialog } from "./MarkDialog";
import { type Question, WORDS } from "./marks";

export type Marking = {
  /** `total` is how many messages a filter was seen to hold. No more than that are changed. */
  mark: (selection: Selection, mark: Mark, total?: number) => void;
  undo: (action: number) => Promise<void>;
  busy: boolean;
  /** Both are to be rendered. */
  dialog: ReactNode;
  status: ReactNode;
};

/** Fewer are done before progress could be read, and a bar would only shake the list. */
const LONG = 2000;

/** What `onStart` returns is called once the messages are marked. */
export function useMarking(target: Target, guard: string | null, onStart: () => () => void): Marking {
  const job = useJob<Marked>(`mark ${target.solution}/${target.group}`);
  const [asking, setAsking] = useState<Question | null>(null);
  const guardFor = (mark: Mark): string | null => (mark === "unresolved" ? null : guard);

  async function run(label: string, work: (job: string) => Promise<Marked>): Promise<Marked | undefined> {
    const marked = await job.start(label, work);
    void Promise.all([refreshFailed(), refresh("failed.show", "audit.list")]);
    return marked;
  }

  async function undo(action: number): Promise<void> {
    const undone = await run("Undoing", (job) => call("failed.undo", { action, job }));
    if (!undone) return;
    toast(
      undone.changed > 0 ? `Undone for ${counted(undone.changed, "message")}` : "Nothing was left to undo",
    );
  }

  async function apply({ selection, mark, total }: Question, confirm?: string): Promise<void> {
    const { doing, did } = WORDS[mark];
    const onMarked = onStart();
    const marked = await run(doing, (job) =>
      call("failed.mark", { ...target, job, confirm, selection, mark, limit: total }),
    );
    if (!marked) return;
    onMarked();
    const { changed, action } = marked;
    const left = total > changed ? `; ${count(total - changed)} left unchanged` : "";
    toast(
      did(counted(changed, "message")) + left,
      action !== null && changed > 0 ? () => undo(action) : undefined,
    );
  }

  return {
    undo,
    busy: job.progress !== undefined,
    mark(selection, mark, total = "ids" in selection ? selection.ids.length : 0) {
      const question = { selection, mark, total };
      if ("all" in selection || guardFor(mark) !== null) setAsking(question);
      else void apply(question);
    },
    dialog: asking && (
      <MarkDialog
        target={target}
        guard={guardFor(asking.mark)}
        question={asking}
        onConfirm={(question, confirm) => void apply(question, confirm)}
        onClose={() => setAsking(null)}
      />
    ),
    status: job.error ? (
      <ErrorNotice error={job.error} actions={<Button onClick={job.dismiss}>Dismiss</Button>} />
    ) : (
      job.progress &&
      (job.progress.total ?? 0) > LONG && <JobProgress progress={job.progress} onCancel={job.cancel} />
    ),
  };
}
