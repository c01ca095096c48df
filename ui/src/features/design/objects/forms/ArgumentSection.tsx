import type { ReactElement } from "react";
import { useAction } from "../../../../api/action";
import type { ArgumentRow, Edit, Element, KnownKey, Solution } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { FieldNotes } from "../../../../components/Field";
import { sentence } from "../../../../components/format";
import { useCheck } from "../../check";
import { Contest } from "../../drafts/Contest";
import { useHeld } from "../../drafts/held";
import { Section } from "../../inspector/Section";
import { ArgumentRows } from "./ArgumentRows";

type Props = {
  element: Element;
  field: "arguments" | "definition";
  known: KnownKey[];
  read: (solution: Solution) => ArgumentRow[];
  toEdit: (rows: ArgumentRow[]) => Edit;
};

/** Saved together, since one argument may be valid only with another. */
export function ArgumentSection({ element, field, known, read, toEdit }: Props): ReactElement {
  const label = field === "definition" ? "Setting" : "Argument";
  const draft = useHeld({ element, field, label: `${label}s`, read, text: inWords });
  const verdict = useCheck(draft.dirty && draft.theirs === null ? toEdit(draft.value) : null, element);
  const { busy, error, run, clear } = useAction();

  return (
    <Section title={`${label}s`} anchor={field}>
      <form
        className="argument-form"
        onSubmit={(event) => {
          event.preventDefault();
          void run(() => draft.save(toEdit));
        }}
      >
        <ArgumentRows
          label={label}
          rows={draft.value}
          known={known}
          onChange={(rows) => {
            draft.change(rows);
            clear();
          }}
        />
        {draft.dirty && (
          <>
            <FieldNotes {...(error ? { error: sentence(error) } : verdict)} />
            <Contest draft={draft} />
            <div className="form-actions">
              <Button onClick={draft.discard}>Discard</Button>
              <Button
                type="submit"
                tone="primary"
                busy={busy}
                disabled={Boolean(verdict.error) || draft.theirs !== null}
              >
                Save
              </Button>
            </div>
          </>
        )}
      </form>
    </Section>
  );
}

export function inWords(rows: ArgumentRow[]): string {
  return rows.map(({ key, value }) => `${key} = ${value}`).join(", ") || "none";
}
