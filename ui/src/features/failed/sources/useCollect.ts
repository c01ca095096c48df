import { call, type Target } from "../../../api/client";
import type { Collected } from "../../../api/generated";
import { type Job, useJob } from "../../../api/jobs";
import { refresh } from "../../../api/readings";
import { count, counted } from "../../../components/format";
import { toast } from "../../../components/Toasts";
import { refreshFailed } from "../following";

export type Collect = {
  job: Job<Collected>;
  busy: boolean;
  /** Empties these queues once, or with none the solution's own and those that are switched on. */
  now: (queues?: string[]) => Promise<void>;
  /** With no queue, on is for the solution's own and off is for all. */
  turn: (on: boolean, queue?: string, forget?: boolean) => Promise<void>;
};

export function useCollect(target: Target): Collect {
  const job = useJob<Collected>(`collect ${target.solution}/${target.group}`);
  return {
    job,
    busy: job.progress !== undefined,
    async now(queues) {
      const done = await job.start("Collecting", (job) =>
        call("failed.collect", { ...target, job, queues, until_empty: true }),
      );
      void Promise.all([refreshFailed(), refresh("failed.sources", "queues.list")]);
      if (!done || done.held.length > 0 || done.warnings.length > 0) return;
      job.dismiss();
      toast(collectedText(done));
    },
    async turn(on, queue, forget) {
      await call("failed.collecting", { ...target, on, queue, forget });
      await refresh("failed.summary", "failed.sources");
    },
  };
}

export function collectedText({ collected, discarded, possible_duplicates }: Collected): string {
  const copies = possible_duplicates > 0 ? ` (${counted(possible_duplicates, "possible duplicate")})` : "";
  const expired = discarded > 0 ? `, and discarded ${count(discarded)} that had expired` : "";
  return `Collected ${counted(collected, "message")}${copies}${expired}`;
}
