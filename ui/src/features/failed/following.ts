import { useEffect, useRef } from "react";
import { onEvent, type Target } from "../../api/client";
import type { FailedSummary } from "../../api/generated";
import { type Reading, refresh } from "../../api/readings";

const SHORTEST_REST_MS = 700;
/** A search that reads every message may take seconds, and must leave the engine time to collect. */
const REST_PER_WORK = 4;

export function refreshFailed(): Promise<void> {
  return refresh("failed.summary", "failed.list", "failed.groups", "failed.chart");
}

/** Reads the list, the groups and the chart again when messages change: here by events, elsewhere by their counts. */
export function useFollowing({ solution, group }: Target, summary: Reading<FailedSummary>): void {
  const changed = useRef<() => void>(undefined);
  useEffect(() => {
    let [isDue, isBusy, isOver] = [false, false, false];
    async function follow(): Promise<void> {
      isDue = true;
      if (isBusy) return;
      isBusy = true;
      while (isDue && !isOver) {
        isDue = false;
        const began = performance.now();
        await refresh("failed.list", "failed.groups", "failed.chart");
        const rest = Math.max(SHORTEST_REST_MS, REST_PER_WORK * (performance.now() - began));
        await new Promise((resume) => setTimeout(resume, rest));
      }
      isBusy = false;
    }
    changed.current = follow;
    const stopListening = onEvent((event) => {
      if (event.type === "failed_changed" && event.solution === solution && event.group === group)
        void follow();
    });
    return () => {
      isOver = true;
      stopListening();
    };
  }, [solution, group]);

  const { data, error } = summary;
  const counts = data && [data.unresolved, data.unknown, data.resolved, data.discarded, error?.code].join();
  const last = useRef(counts);
  useEffect(() => {
    if (last.current !== undefined && last.current !== counts) changed.current?.();
    last.current = counts;
  }, [counts]);
}
