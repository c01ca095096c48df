import type { ReactElement, ReactNode } from "react";
import { call } from "../../../api/client";
import type { Condition, Verdict } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { FormDialog, type FormProps } from "../../../components/Dialog";
import { ErrorNotice } from "../../../components/Notice";
import { useSettledValue } from "../../../components/time";
import { Addressing, Contents } from "../simulator/SampleFields";
import { useBench } from "../simulator/sample";
import { Rows, rowName } from "./Rows";
import { isSendable, sendable } from "./tree";
import { VerdictMark } from "./Verdict";
import "./conditions.css";

type Props = FormProps & {
  condition: Condition;
  /** Stands below the rows, as the children stand above them. */
  footing?: ReactNode;
  onChange: (condition: Condition) => void;
};

const OUTCOMES: Record<Verdict, string> = {
  holds: "The sample meets the condition",
  fails: "The sample does not meet the condition",
  unreadable: "The sample would become a failed message",
  invalid: "A row is not complete yet",
};

/** The row builder, beside a sample message that each row is tried on. */
export function ConditionDialog({
  condition,
  footing,
  onChange,
  ready = true,
  children,
  ...form
}: Props): ReactElement | null {
  const { sample } = useBench();
  const choices = useReading("condition.form", {});
  const request = useSettledValue({ condition: sendable(condition), sample });
  const { data, error } = useReading("condition.try", request, { keep: true });
  const verdict = data?.rows[0]?.verdict;

  // The verdict on screen may be a keystroke old.
  async function submit(): Promise<void> {
    const { rows } = await call("condition.try", { condition });
    const invalid = rows.find((row) => row.verdict === "invalid" && row.problem);
    if (invalid) throw new Error(`${rowName(invalid.path)} is not valid: ${invalid.problem}`);
    await form.onSubmit();
  }

  // Opened before its rows are there, it would put the focus past them.
  if (!choices.data && !choices.error) return null;
  const failure = choices.error ?? error;

  return (
    <FormDialog broad {...form} onSubmit={submit} ready={ready && isSendable(condition)}>
      <div className="builder">
        <div className="builder-rows stack">
          {children}
          {failure && <ErrorNotice error={failure} />}
          {choices.data && (
            <Rows root={condition} choices={choices.data} tried={data?.rows ?? []} onChange={onChange} />
          )}
          {footing}
        </div>
        <section
          className="builder-sample"
          aria-label="Sample message"
          onKeyDown={(event) => {
            // The sample is no part of what the form saves.
            if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
          }}
        >
          <h3>Try it on a sample message</h3>
          <Addressing />
          <Contents />
          <p className="row builder-outcome" role="status">
            <VerdictMark verdict={verdict} />
            {verdict && OUTCOMES[verdict]}
          </p>
        </section>
      </div>
    </FormDialog>
  );
}
