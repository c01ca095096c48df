import { create } from "zustand";
import { asApiError, call, onEvent } from "./client";
import type { ApiError } from "./generated";

export type Progress = {
  label: string;
  done: number;
  total: number | null;
  startedAt: number;
  /** A cancel has been asked for, and the work has yet to reach a place where it can stop. */
  stopping?: boolean;
};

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

  function advance(id: string, change: Partial<Progress>): void {
    const now = useJobs.getState()[slot];
    if (now?.id === id && now.progress) set({ id, progress: { ...now.progress, ...change } });
  }

  return {
    ...state,
    async start(label, work) {
      const id = crypto.randomUUID();
      set({ id, progress: { label, done: 0, total: null, startedAt: Date.now() } });
      const stopListening = onEvent((event) => {
        if (event.type === "progress" && event.job === id) advance(id, event);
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
    cancel() {
      const id = state?.id;
      if (!id) return;
      call("job.cancel", { job: id }).then(
        () => advance(id, { stopping: true }),
        // The job may have ended meanwhile, and its own call reports how.
        () => undefined,
      );
    },
    dismiss: () => void dismissJob(slot),
  };
}

/** Forgets how the last job ended. False if it is still running. */
export function dismissJob(slot: string): boolean {
  if (useJobs.getState()[slot]?.progress) return false;
  useJobs.setState({ [slot]: {} });
  return true;
}

/** For a view that need not follow the progress. */
export function useIsRunning(slot: string | null): boolean {
  return useJobs((jobs) => slot !== null && jobs[slot]?.progress !== undefined);
}
