import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { FailedFilter } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { TimeBars } from "../../../components/chart/TimeBars";

type Props = { target: Target; filter: FailedFilter; onChange: (change: FailedFilter) => void };

/** Fewer would be slabs, so the quiet time before them is drawn too. */
const FEWEST_BARS = 36;

export function FailureChart({ target, filter, onChange }: Props): ReactElement {
  const { data, error } = useReading("failed.chart", { ...target, filter }, { keep: true });
  const { start = 0, step = 1, counts = [] } = data ?? {};
  // Before the filter's first date, nothing is known to be quiet.
  const known = Math.floor((start - (filter.since ?? -Infinity)) / step);
  const quiet = Math.max(0, Math.min(FEWEST_BARS - counts.length, known));
  return (
    <div className="failed-chart">
      {counts.length > 0 ? (
        <TimeBars
          label="Failures"
          unit="failure"
          start={start - quiet * step}
          step={step}
          counts={[...Array<number>(quiet).fill(0), ...counts]}
          onChoose={(since, until) =>
            onChange({
              since: Math.max(since, filter.since ?? since),
              until: Math.min(until, filter.until ?? until),
            })
          }
        />
      ) : (
        error && <p className="muted">The chart could not be read: {error.message}</p>
      )}
    </div>
  );
}
