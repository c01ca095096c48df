import { useIsDeploying } from "../../api/broker";
import type { Target } from "../../api/client";
import type { Running } from "../../api/generated";
import { type Reading, useReading } from "../../api/readings";

/** What the current group runs. `newest` is the design's revision. */
export function useRunning(target: Target, newest: number): Reading<Running> {
  const every = useIsDeploying(target) ? undefined : 15_000;
  return useReading("deploy.running", target, { every, version: newest, keep: true });
}

export function runningText({ deployed_at, revision }: Running): string {
  if (deployed_at === null) return "Nothing yet";
  return revision === null ? "A design from elsewhere" : `Revision ${revision}`;
}
