import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ArgumentRow, KnownKey } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { Select } from "../../../../components/Field";
import { same } from "../../drafts/store";
import { KnownArgument, OtherArgument } from "./ArgumentFields";
import "./forms.css";

type Props = {
  /** What one row is called, such as "Argument" or "Header". */
  label: string;
  rows: ArgumentRow[];
  known: KnownKey[];
  onChange: (rows: ArgumentRow[]) => void;
};

/** A row on screen. One that began as free stays so, though its key may spell a known one on the way. */
type Line = { row: ArgumentRow; isFree?: boolean; isNew?: boolean };

/** Typed rows: a labelled field for each known key, and a key, a type and a value for any other. */
export function ArgumentRows({ label, rows, known, onChange }: Props): ReactElement {
  const [typed, setTyped] = useState<Line[]>([]);
  const lines: Line[] = same(filled(typed), rows) ? typed : rows.map((row) => ({ row }));
  const unset = known.filter(({ key }) => !lines.some(({ row }) => row.key === key));
  const noun = label.toLowerCase();

  function change(next: Line[]): void {
    setTyped(next);
    if (!same(filled(next), rows)) onChange(filled(next));
  }

  function addKnown(key: string): void {
    const it = known.find((it) => it.key === key);
    if (!it) return;
    const value = it.choices[0] ?? (it.type === "boolean" ? "true" : "");
    change([...lines, { row: { key, type: it.type, value }, isNew: true }]);
  }

  return (
    <fieldset className="arguments" aria-label={`${label}s`}>
      {lines.map(({ row, isFree, isNew }, index) => {
        const meaning = isFree ? undefined : known.find((it) => it.key === row.key && it.type === row.type);
        const props = {
          row,
          autoFocus: isNew,
          onChange: (row: ArgumentRow) => change(lines.with(index, { row, isFree: !meaning })),
          onRemove: () => change(lines.toSpliced(index, 1)),
        };
        return meaning ? (
          <KnownArgument key={`known ${row.key}`} known={meaning} {...props} />
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: a key changes as it is typed
          <OtherArgument key={index} label={`${label} ${index + 1}`} {...props} />
        );
      })}
      <div className="row">
        {unset.length > 0 && (
          <Select aria-label={`Add a known ${noun}`} value="" onChange={addKnown}>
            <option value="">Add…</option>
            {unset.map(({ key, label }) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </Select>
        )}
        <Button icon={Plus} onClick={() => change([...lines, { row: BLANK, isFree: true, isNew: true }])}>
          {known.length > 0 ? "Other key" : `Add ${noun}`}
        </Button>
      </div>
    </fieldset>
  );
}

const BLANK: ArgumentRow = { key: "", type: "text", value: "" };

/** A row with no key, or a known number with no digits, is one that has only just been added. */
function filled(lines: Line[]): ArgumentRow[] {
  return lines
    .filter(({ row, isFree }) => row.key !== "" && (isFree || row.type !== "integer" || row.value !== ""))
    .map(({ row }) => row);
}
