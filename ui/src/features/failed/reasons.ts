// The engine's reasons for a failure, in words.

import type { FailedRow } from "../../api/generated";

export function reasonText(code: string): string {
  return REASONS.get(code) ?? code;
}

const REASONS = new Map([
  ["error", "Handler failed"],
  ["panic", "Handler panicked"],
  ["malformed", "Malformed"],
  ["shutdown", "Party shut down"],
  ["refused", "Send refused"],
  ["unanswered", "Send unanswered"],
  ["rejected", "Rejected"],
  ["expired", "Expired"],
  ["maxlen", "Queue was full"],
  ["delivery_limit", "Delivered too often"],
  ["unroutable", "Reached nobody"],
  ["removed", "Queue was removed"],
  ["skipped", "No consumer for its type"],
  ["unknown", "Reason unknown"],
]);

/** For a reason whose name does not say enough. */
export function explanation(code: string): string | null {
  return EXPLANATIONS.get(code) ?? null;
}

const EXPLANATIONS = new Map([
  ["removed", "It had not failed. A deployment moved it here, and removed its queue."],
  ["skipped", "The endpoint had no consumer for this type of message."],
  ["malformed", "The party could not read it."],
  ["shutdown", "The party stopped with it in hand, so it may be partly handled."],
  ["refused", "A queue refused it, but other parties may have it."],
  ["unanswered", "The broker did not confirm it. Some parties may have it."],
]);

/** It failed on the sender's side, so it has no queue to go back to. */
export function isUndelivered({ reason }: Pick<FailedRow, "reason">): boolean {
  return reason === "refused" || reason === "unanswered";
}
