import type { ReactElement } from "react";
import type { Diagnostic, Measure, Unit } from "../../../api/generated";
import { Field, FieldNotes, Input, Select, TextField } from "../../../components/Field";
import { fullStop } from "../../../components/format";
import { notesOf } from "../editing";
import { type Draft, usualSide } from "./draft";

type Props = {
  draft: Draft;
  /** Those of the draft's source, and the chosen one. */
  measures: Measure[];
  measure: Measure;
  problems: Diagnostic[];
  onChange: (change: Partial<Draft>) => void;
};

const UNITS: Record<Exclude<Unit, "flag">, { sign: string; example: string }> = {
  count: { sign: "", example: "1000" },
  rate: { sign: "/s", example: "50" },
  percent: { sign: "%", example: "80" },
  bytes: { sign: "", example: "500 MB or 2 GiB" },
};

export function ConditionFields({ draft, measures, measure, problems, onChange }: Props): ReactElement {
  const unit = measure.unit === "flag" ? undefined : UNITS[measure.unit];
  const threshold = draft.threshold.trim() === "" ? {} : notesOf(problems, "above", "below", "threshold");
  const lasting = notesOf(problems, "for");

  function choose(word: string): void {
    const next = measures.find(({ metric }) => metric === word) ?? measure;
    // A number means something else in another unit.
    onChange({
      metric: next.metric,
      side: usualSide(next.metric),
      threshold: next.unit === measure.unit ? draft.threshold : "",
    });
  }

  return (
    <>
      <Field label="Metric" help={fullStop(measure.help)} {...notesOf(problems, "metric")}>
        {(control) => (
          <Select {...control} value={measure.metric} onChange={choose}>
            {measures.map(({ metric, label }) => (
              <option key={metric} value={metric}>
                {label}
              </option>
            ))}
          </Select>
        )}
      </Field>
      <div className="alerts-fields thirds">
        {unit && (
          <>
            <Field label="Fires when">
              {(control) => (
                <Select
                  {...control}
                  value={draft.side}
                  onChange={(side) => onChange({ side: side as Draft["side"] })}
                >
                  <option value="above">Above</option>
                  <option value="below">Below</option>
                </Select>
              )}
            </Field>
            <Field label="Threshold">
              {(control) => (
                <>
                  <Input
                    {...control}
                    aria-describedby="threshold-notes"
                    aria-invalid={Boolean(threshold.error)}
                    data-first
                    placeholder={`Such as ${unit.example}`}
                    value={draft.threshold}
                    onChange={(text) => onChange({ threshold: text })}
                  />
                  {unit.sign && <span className="alerts-unit">{unit.sign}</span>}
                </>
              )}
            </Field>
          </>
        )}
        <TextField
          label="For at least"
          placeholder="At once, or 2m"
          aria-describedby="lasting-notes"
          aria-invalid={Boolean(lasting.error)}
          value={draft.lasting}
          onChange={(text) => onChange({ lasting: text })}
        />
        <FieldNotes id="threshold-notes" {...threshold} />
        <FieldNotes id="lasting-notes" {...lasting} />
      </div>
    </>
  );
}
