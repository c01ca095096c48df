// A resubmit's record, in words.

import type { ResubmitJob } from "../../../api/generated";
import { count, counted, rate } from "../../../components/format";

export function settled({ sent, refused, unknown, skipped }: ResubmitJob): number {
  return sent + refused + unknown + skipped;
}

export function isResumable({ state }: ResubmitJob): boolean {
  return state !== "running" && state !== "done";
}

export function destinationOf({ options }: ResubmitJob): string {
  const { to_queues = [], to_topic, to_group } = options;
  const place = to_topic
    ? "to the topic again"
    : to_queues.length > 0
      ? `to ${to_queues.join(", ")}`
      : "to where they failed";
  return to_group ? `${place} in ${to_group}` : place;
}

export function paceOf({ options }: ResubmitJob): string[] {
  return [
    options.rate ? `at most ${rate(options.rate)}` : "",
    options.stop_after ? `stops when ${count(options.stop_after)} fail again` : "",
  ].filter(Boolean);
}

/** Whatever was not simply sent. */
export function exceptionsOf({ refused, unknown, skipped, failed_again }: ResubmitJob): string[] {
  const all: Array<[number, string]> = [
    [refused, "not sent"],
    [unknown, "of unknown outcome"],
    [skipped, "skipped"],
    [failed_again, "failed again"],
  ];
  return all.filter(([number]) => number > 0).map(([number, what]) => `${count(number)} ${what}`);
}

export function outcomeOf(job: ResubmitJob): string {
  const { state, sent, total } = job;
  const part = `${count(sent)} of ${counted(total, "message")}`;
  const outcome = {
    running: `Resubmitted ${part} so far`,
    done: `Resubmitted ${sent === total ? counted(total, "message") : part}`,
    cancelled: `Cancelled after resubmitting ${part}`,
    stopped: `Stopped after resubmitting ${part}`,
    interrupted: `Interrupted after resubmitting ${part}`,
  };
  return [outcome[state], ...exceptionsOf(job)].join("; ");
}
