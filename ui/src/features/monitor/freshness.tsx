// How old the numbers on screen are.

import { type ReactElement, useMemo } from "react";
import { refreshBroker } from "../../api/broker";
import type { Target } from "../../api/client";
import type { HealthState } from "../../api/generated";
import type { Reading } from "../../api/readings";
import { age, lapse, sentence } from "../../components/format";
import { Notice } from "../../components/Notice";
import { Remedy } from "../../components/State";
import { useNow } from "../../components/time";

type Props = { reading: Pick<Reading<{ observed_at: number; interval?: number }>, "data" | "error"> };

/** Says so when the broker cannot be read. With no numbers at all, it stands over charts, which need no broker. */
export function Stale({
  target,
  reading: { data, error },
}: Props & { target: Target }): ReactElement | undefined {
  if (!error) return undefined;
  return (
    <Notice
      tone="warning"
      title={
        data ? (
          <>
            These numbers are from <Age since={data.observed_at} />
          </>
        ) : (
          "Only what was recorded can be shown"
        )
      }
      actions={<Remedy error={error} target={target} onRetry={refreshBroker} />}
    >
      <p>{sentence(error)}</p>
    </Notice>
  );
}

function Age({ since }: { since: number }): string {
  return age(since, useNow());
}

/** An old number can be marked as old, but an old verdict would mislead. */
export function useUnjudged<Row extends { health: HealthState }>(rows: Row[], isStale: boolean): Row[] {
  return useMemo(
    () => (isStale ? rows.map((row) => ({ ...row, health: "unknown" })) : rows),
    [rows, isStale],
  );
}

/** Milliseconds by which a reading may be late, as the view polls at a pace of its own. */
const GRACE = 8000;

export function Freshness({ reading: { data, error } }: Props): ReactElement | undefined {
  const now = useNow();
  if (!data) return undefined;
  const { observed_at, interval } = data;
  const live = !error && now - observed_at < GRACE + (interval ?? 0);
  const pace = interval ? `, read every ${lapse(Math.max(1, interval / 1000))}` : "";
  return (
    <span className="row">
      <span className={`dot ${live ? "tone-good" : "tone-warning"}`} />
      {live ? `Live${pace}` : `Read ${age(observed_at, now)}`}
    </span>
  );
}
