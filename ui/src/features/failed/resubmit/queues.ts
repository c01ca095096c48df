import { useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";

/** While the broker's queues are unknown, none is missing. */
export function useIsMissing(target: Target): (queue: string) => boolean {
  const { data, error } = useQueues(target);
  const names = data && !error && new Set(data.queues.map(({ name }) => name));
  return (queue) => Boolean(names && !names.has(queue));
}
