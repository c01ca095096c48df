import { createContext } from "react";
import { useFailures, usePlan, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import { boxId } from "./layout";

/** What the current group's broker adds to the picture. It changes every poll; the layout does not. */
export type Live = {
  /** Each party's own queues, by party. */
  queues: Map<string, QueueRow[]>;
  failures: Map<string, number>;
  /** The boxes that the plan has steps for. */
  undeployed: Set<string>;
  /** When the numbers were read, if the broker has since stopped answering. */
  staleSince: number | null;
  showFailed: (party: string) => void;
};

export const LiveContext = createContext<Live>({
  queues: new Map(),
  failures: new Map(),
  undeployed: new Set(),
  staleSince: null,
  showFailed: () => undefined,
});

export function useLive(target: Target | null, revision: number, showFailed: Live["showFailed"]): Live {
  const { data, error } = useQueues(target);
  const plan = usePlan(target, revision);
  const failures = useFailures(target).byParty;

  const queues = new Map<string, QueueRow[]>();
  for (const queue of data?.queues ?? []) {
    const party = queue.owner?.role === "party" ? queue.owner.party : null;
    if (party !== null) queues.set(party, [...(queues.get(party) ?? []), queue]);
  }

  const undeployed = new Set<string>();
  for (const { party, topic } of plan.error ? [] : (plan.data?.steps ?? [])) {
    if (party !== null) undeployed.add(boxId("receive", party));
    else if (topic !== null) undeployed.add(boxId("topic", topic));
  }

  return { queues, failures, undeployed, staleSince: error && data ? data.observed_at : null, showFailed };
}
