import { X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { IconButton } from "./Button";
import { FieldNotes, Input } from "./Field";

type Pair = [name: string, value: string];

type Props = {
  /** What a name and a value are called. */
  labels: Pair;
  pairs: Record<string, string>;
  onChange: (pairs: Record<string, string>) => void;
};

/** Names and their values. The last row is blank, and typing in it adds a pair. */
export function Pairs({ labels: [nameLabel, valueLabel], pairs, onChange }: Props): ReactElement {
  // A record cannot hold a pair with no name yet, or two that share one while it is being typed.
  const [typed, setTyped] = useState<Pair[]>([]);
  const rows = holds(typed, pairs) ? typed : Object.entries(pairs);
  const repeated = rows.find(([name], at) => name !== "" && rows.findIndex(([it]) => it === name) < at);

  function change(next: Pair[]): void {
    setTyped(next);
    onChange(record(next));
  }

  return (
    <div className="pairs">
      {[...rows, ["", ""] as Pair].map(([name, value], index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a name changes as it is typed
        <div className="pair" key={index}>
          <Input
            className="input mono"
            aria-label={`${nameLabel} ${index + 1}`}
            placeholder={nameLabel}
            value={name}
            onChange={(text) => change(rows.toSpliced(index, 1, [text, value]))}
          />
          <Input
            className="input mono"
            aria-label={`${valueLabel} ${index + 1}`}
            placeholder={valueLabel}
            value={value}
            onChange={(text) => change(rows.toSpliced(index, 1, [name, text]))}
          />
          {index < rows.length && (
            <IconButton
              icon={X}
              label={`Remove ${nameLabel.toLowerCase()} ${name || index + 1}`}
              onClick={() => change(rows.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      <FieldNotes warning={repeated && `${repeated[0]} is given twice, and only the last counts.`} />
    </div>
  );
}

function record(rows: Pair[]): Record<string, string> {
  return Object.fromEntries(rows.filter(([name]) => name !== ""));
}

function holds(rows: Pair[], pairs: Record<string, string>): boolean {
  const own = Object.entries(record(rows));
  return own.length === Object.keys(pairs).length && own.every(([name, value]) => pairs[name] === value);
}
