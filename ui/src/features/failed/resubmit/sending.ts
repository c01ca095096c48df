// The resubmits that this window has asked for. Their progress is read from the engine's records, like that of
// any other process; this holds only what the records cannot.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import { asApiError, call, type Request, type Target } from "../../../api/client";
import type { ApiError, Resubmission, ResubmitJob } from "../../../api/generated";
import { recall, refresh } from "../../../api/readings";
import { counted } from "../../../components/format";
import { toast } from "../../../components/Toasts";

type Sending = {
  /** Asked for, and not yet among the records: `running` are the jobs that were then. */
  starting?: { job: string; running: number[] };
  error?: ApiError;
  /** The other group that the last one was for. */
  toGroup?: string;
  warnings?: string[];
  /** The jobs whose end is news here. */
  watched?: number[];
};

const useGroups = create<Record<string, Sending>>(() => ({}));
const NOTHING: Sending = {};

export function useSending(target: Target): Sending {
  return useGroups((groups) => groups[slotOf(target)] ?? NOTHING);
}

export function isStarting(target: Target): boolean {
  return sendingOf(target).starting !== undefined;
}

export function recentJobs(target: Target): Request<"resubmit.list"> {
  return { ...target, limit: 20 };
}

/** Resolves to whether every message was sent. */
export function send(target: Target, request: Omit<Request<"failed.resubmit">, "job">): Promise<boolean> {
  return run(target, request.to_group, (job) => call("failed.resubmit", { ...target, ...request, job }));
}

export function resume(
  target: Target,
  { id, options }: ResubmitJob,
  confirm: string | undefined,
): Promise<boolean> {
  return run(target, options.to_group, (job) => call("resubmit.resume", { id, job, confirm }));
}

async function run(
  target: Target,
  toGroup: string | undefined,
  work: (job: string) => Promise<Resubmission>,
): Promise<boolean> {
  if (isStarting(target)) return false;
  const job = crypto.randomUUID();
  const running = idsRunning(recall("resubmit.list", recentJobs(target))?.jobs ?? []);
  change(target, { starting: { job, running }, toGroup, error: undefined, warnings: undefined });
  try {
    const { id, resubmitted, not_sent, cancelled, stopped, warnings } = await work(job);
    const isClean = not_sent === 0 && !cancelled && stopped === null;
    if (isClean)
      toast(id === null ? "Nothing was left to resubmit" : `Resubmitted ${counted(resubmitted, "message")}`);
    change(target, { warnings, watched: watching(target, id === null ? [] : [id]) });
    return isClean;
  } catch (thrown) {
    const error = asApiError(thrown);
    if (error.code !== "cancelled") change(target, { error });
    return false;
  } finally {
    if (sendingOf(target).starting?.job === job) change(target, { starting: undefined });
    void refreshAfterSending();
  }
}

export function refreshAfterSending(): Promise<void> {
  return refresh("resubmit.list", "resubmit.show", "failed.list", "failed.summary", "failed.show");
}

/** Once a long job is among the records, other messages can be sent beside it. */
export function noteRunning(target: Target, jobs: ResubmitJob[]): void {
  const { starting } = sendingOf(target);
  const running = idsRunning(jobs);
  const hasBegun = running.some((id) => !starting?.running.includes(id));
  change(target, { watched: watching(target, running), starting: hasBegun ? undefined : starting });
}

export function clearNews(target: Target): void {
  change(target, { error: undefined, warnings: undefined });
}

/** The ends that the user has seen. A job that is resumed ends anew. */
export const useDismissed = create<{ ends: string[] }>()(
  persist(() => ({ ends: [] as string[] }), { name: "harebell.resubmits.dismissed" }),
);

export function endOf({ id, started_at, finished_at }: ResubmitJob): string {
  return `${id} ${started_at} ${finished_at}`;
}

export function dismiss(job: ResubmitJob): void {
  useDismissed.setState(({ ends }) => ({ ends: [...ends.slice(-99), endOf(job)] }));
}

function idsRunning(jobs: ResubmitJob[]): number[] {
  return jobs.filter(({ state }) => state === "running").map(({ id }) => id);
}

function watching(target: Target, ids: number[]): number[] {
  return [...new Set([...(sendingOf(target).watched ?? []), ...ids])];
}

function slotOf({ solution, group }: Target): string {
  return `${solution}/${group}`;
}

function sendingOf(target: Target): Sending {
  return useGroups.getState()[slotOf(target)] ?? NOTHING;
}

function change(target: Target, part: Sending): void {
  useGroups.setState({ [slotOf(target)]: { ...sendingOf(target), ...part } });
}
