import { useEffect, useState } from "react";
import { asApiError, call, needsPassword, type Target } from "../../../api/client";
import type { ApiError, BrokerLog, LogLevel } from "../../../api/generated";
import { onRefresh } from "../../../api/readings";

/** As many as the engine keeps. */
const MOST_LINES = 5000;

export type Tail = {
  /** The newest answer, with every line so far. */
  log?: BrokerLog;
  /** What its lines were asked by, which a new search is not until it has been answered. */
  asked?: { search: string; level: LogLevel };
  error?: ApiError;
};

/** Asks each second for the lines after the last. A new search or level starts again from the oldest line. */
export function useTail({ solution, group }: Target, search: string, level: LogLevel): Tail {
  const [answer, setAnswer] = useState<Tail>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => onRefresh("monitor.log", async () => setAttempt((last) => last + 1)), []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new attempt starts it again
  useEffect(() => {
    let isOver = false;
    let timer: number | undefined;
    let after: number | undefined;

    async function poll(): Promise<void> {
      let trouble: ApiError | undefined;
      try {
        const next = await call("monitor.log", {
          solution,
          group,
          after,
          level,
          search: search || undefined,
        });
        if (isOver) return;
        const isFirst = after === undefined;
        // The numbers start again when the engine has stopped listening in between.
        after = after !== undefined && next.last < after ? undefined : next.last;
        trouble = next.error ?? undefined;
        setAnswer(({ log }) => {
          const before = isFirst ? [] : (log?.lines ?? []);
          const lines = next.lines.length > 0 ? [...before, ...next.lines].slice(-MOST_LINES) : before;
          return { log: { ...next, lines }, asked: { search, level }, error: next.error ?? undefined };
        });
      } catch (error) {
        if (isOver) return;
        trouble = asApiError(error);
        setAnswer((last) => ({ ...last, error: asApiError(error) }));
      }
      // Repeating a refused login can lock the account.
      if (!needsPassword(trouble)) timer = window.setTimeout(poll, 1000);
    }

    void poll();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [solution, group, search, level, attempt]);

  return answer;
}
