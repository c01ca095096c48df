import { createContext } from "react";
import { useFailures, usePending, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow, Step } from "../../../api/generated";
import { boxId } from "./layout";

/** What the current group's broker adds to the picture. It changes every poll; the layout does not. */
export type Live = {
  /** Each party's own queues, and those that hold their messages during a replacement, by party. */
  queues: Map<string, QueueRow[]>;
  failures: Map<string, number>;
  /** The boxes whose design has changed since it was deployed. */
  undeployed: Set<string>;
  /** The steps that would undo changes made on the broker, by box. */
  drift: Map<string, Step[]>;
  /** When the numbers were read, if the broker has since stopped answering. */
  staleSince: number | null;
  showFailed: (party: string) => void;
};

export const LiveContext = createContext<Live>({
  queues: new Map(),
  failures: new Map(),
  undeployed: new Set(),
  drift: new Map(),
  staleSince: null,
  showFailed: () => undefined,
});

export function useLive(target: Target | null, revision: number, showFailed: Live["showFailed"]): Live {
  const { data, error } = useQueues(target);
  const { changes, drift } = usePending(target, revision);
  const failures = useFailures(target).byParty;

  const queues = new Map<string, QueueRow[]>();
  for (const queue of data?.queues ?? []) {
    const party = queue.owner?.role === "party" || queue.owner?.role === "holding" ? queue.owner.party : null;
    if (party !== null) queues.set(party, [...(queues.get(party) ?? []), queue]);
  }

  const undeployed = new Set(byBox(changes).keys());
  const staleSince = error && data ? data.observed_at : null;
  return { queues, failures, undeployed, drift: byBox(drift), staleSince, showFailed };
}

function byBox(steps: Step[]): Map<string, Step[]> {
  const boxes = new Map<string, Step[]>();
  for (const step of steps) {
    const box = step.party === null ? step.topic && boxId("topic", step.topic) : boxId("receive", step.party);
    if (box) boxes.set(box, [...(boxes.get(box) ?? []), step]);
  }
  return boxes;
}
