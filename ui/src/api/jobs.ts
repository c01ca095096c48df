import { create } from "zustand";
import { asApiError, call, onEvent } from "./client";
import type { ApiError } from "./generated";

export type Progress = { label: string; done: number; total: number | null; startedAt: number };

export type Job<T> = JobState<T> & {
  /** `work` passes the id to its command. Resolves to undefined when the work failed. */
  start: (label: string, work: (job: string) => Promise<T>) => Promise<T | undefined>;
  cancel: () => void;
  dismiss: () => void;
};

type JobState<T> = { id?: string; progress?: Progress; result?: T; error?: ApiError };

const useJobs = create<Record<string, JobState<unknown>>>(() => ({}));

/** Long work with progress and cancel. It is kept under `slot`, so it outlives the view that began it. */
export function useJob<T>(slot: string): Job<T> {
  const state = useJobs((jobs) => jobs[slot]) as JobState<T> | undefined;
  const set = (next: JobState<T>): void => useJobs.setState({ [slot]: next });

  return {
    ...state,
    async start(label, work) {
      const id = crypto.randomUUID();
      const startedAt = Date.now();
      set({ id, progress: { label, done: 0, total: null, startedAt } });
      const stopListening = onEvent((event) => {
        if (event.type === "progress" && event.job === id) set({ id, progress: { ...event, startedAt } });
      });
      try {
        const result = await work(id);
        set({ result });
        return result;
      } catch (thrown) {
        const error = asApiError(thrown);
        set(error.code === "cancelled" ? {} : { error });
        return undefined;
      } finally {
        stopListening();
      }
    },
    // The job may have ended meanwhile, and its own call reports how.
    cancel: () => void (state?.id && call("job.cancel", { job: state.id }).catch(() => undefined)),
    dismiss: () => set({}),
  };
}
