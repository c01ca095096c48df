import type { ReactElement } from "react";
import { FieldNotes, Input, TextField } from "../../../components/Field";

/** As typed. An empty limit or rate is none. */
export type Pace = { limit: string; rate: string; stops: boolean; stopAfter: string };

export const USUAL_PACE: Pace = { limit: "", rate: "", stops: true, stopAfter: "10" };

type Numbers = { limit?: number; rate?: number; stop_after?: number };

/** NaN stands for what is not a number of the right kind. */
export function numbersOf({ limit, rate, stops, stopAfter }: Pace): Numbers {
  const read = (text: string, form: RegExp): number => (form.test(text.trim()) && Number(text)) || Number.NaN;
  const whole = /^\d{1,9}$/;
  return {
    limit: limit.trim() === "" ? undefined : read(limit, whole),
    rate: rate.trim() === "" ? undefined : read(rate, /^\d{0,9}\.?\d{1,3}$/),
    stop_after: stops ? read(stopAfter, whole) : undefined,
  };
}

type Props = { pace: Pace; total: number; onChange: (pace: Pace) => void };

export function PaceFields({ pace, total, onChange }: Props): ReactElement {
  const { limit, rate, stop_after } = numbersOf(pace);
  const notWhole = "Write a whole number above 0.";
  return (
    <>
      <div className="field-pair">
        <TextField
          label="Only the first"
          inputMode="numeric"
          placeholder="All"
          error={Number.isNaN(limit) ? notWhole : undefined}
          value={pace.limit}
          onChange={(text) => onChange({ ...pace, limit: text })}
        />
        <TextField
          label="Messages a second"
          inputMode="decimal"
          placeholder="As fast as the broker takes them"
          error={Number.isNaN(rate) ? "Write a number above 0." : undefined}
          help={rate ? `It takes about ${duration(total / rate)}.` : undefined}
          value={pace.rate}
          onChange={(text) => onChange({ ...pace, rate: text })}
        />
      </div>
      <div>
        <div className="row stop-after">
          <label className="row">
            <input
              type="checkbox"
              checked={pace.stops}
              onChange={() => onChange({ ...pace, stops: !pace.stops })}
            />
            Stop when
          </label>
          <Input
            aria-label="Failures to stop at"
            aria-invalid={Number.isNaN(stop_after)}
            inputMode="numeric"
            disabled={!pace.stops}
            value={pace.stopAfter}
            onChange={(text) => onChange({ ...pace, stopAfter: text })}
          />
          fail again
        </div>
        <FieldNotes
          error={Number.isNaN(stop_after) ? notWhole : undefined}
          help={
            pace.stops && "It starts slowly, to see that in time. What it has not reached can be resumed."
          }
        />
      </div>
    </>
  );
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
