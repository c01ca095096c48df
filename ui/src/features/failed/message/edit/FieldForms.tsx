import { Plus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button, IconButton } from "../../../../components/Button";
import { Field, FieldNotes, Input, Select } from "../../../../components/Field";
import { counted } from "../../../../components/format";
import { type HeaderRow, rowProblem } from "./draft";

const LEFT_OUT = "A resubmit leaves this out.";

/** With an example of how each is written. */
const TYPES: Record<string, string> = {
  string: "Text",
  boolean: "true or false",
  int8: "0",
  uint8: "0",
  int16: "0",
  uint16: "0",
  int32: "0",
  uint32: "0",
  int64: "0",
  float: "0.5",
  double: "0.5",
  decimal: "19.99",
  timestamp: "2030-01-31T09:00:00Z",
  bytes: "Hex, as 00ff",
  array: '["a", {"int32": "5"}]',
  table: '{"count": {"int32": "5"}}',
  void: "No value",
};

type HeadersProps = {
  rows: HeaderRow[];
  /** The keys of rows that are not worth editing, as they are never sent. */
  hidden: Set<string>;
  cleaned: string[];
  onChange: (rows: HeaderRow[]) => void;
};

export function HeadersForm({ rows, hidden, cleaned, onChange }: HeadersProps): ReactElement {
  const [added, setAdded] = useState("");

  function add(): void {
    const key = crypto.randomUUID();
    setAdded(key);
    onChange([...rows, { key, name: "", type: "string", value: "" }]);
  }

  return (
    <div className="field-form">
      {rows
        .filter(({ key }) => !hidden.has(key))
        .map((row) => {
          const { key, name, type, value } = row;
          const change = (part: Partial<HeaderRow>): void =>
            onChange(rows.map((other) => (other === row ? { ...row, ...part } : other)));
          const label = name || "the new header";
          const error = rowProblem(row, rows);
          return (
            <div className="header-row" key={key}>
              <Input
                className="input mono"
                aria-label={`Name of ${label}`}
                aria-invalid={error !== undefined}
                placeholder="Name"
                autoFocus={key === added}
                value={name}
                onChange={(text) => change({ name: text })}
              />
              <Select
                aria-label={`Type of ${label}`}
                value={type}
                onChange={(next) => change({ type: next })}
              >
                {Object.keys(TYPES).map((option) => (
                  <option key={option}>{option}</option>
                ))}
              </Select>
              <textarea
                className="input mono"
                aria-label={`Value of ${label}`}
                placeholder={TYPES[type]}
                spellCheck={false}
                disabled={type === "void"}
                rows={Math.min(5, Math.max(Math.ceil(value.length / 28), value.split("\n", 5).length))}
                value={value}
                onChange={({ target }) => change({ value: target.value })}
              />
              <IconButton
                icon={X}
                label={`Remove ${label}`}
                onClick={() => onChange(rows.filter((other) => other !== row))}
              />
              <FieldNotes error={error} warning={cleaned.includes(name) ? LEFT_OUT : undefined} />
            </div>
          );
        })}
      <div>
        <Button icon={Plus} onClick={add}>
          Add a header
        </Button>
      </div>
      {hidden.size > 0 && (
        <FieldNotes help={`Not shown: ${counted(hidden.size, "header")} that a resubmit leaves out.`} />
      )}
    </div>
  );
}

const PROPERTIES: Record<string, string> = {
  message_id: "",
  correlation_id: "",
  type: "",
  content_type: "",
  content_encoding: "",
  reply_to: "",
  app_id: "",
  user_id: "",
  delivery_mode: "1 is transient, 2 is persistent",
  priority: "0 to 255",
  timestamp: "A time, as 2030-01-31T09:00:00Z",
  expiration: "Milliseconds",
  cluster_id: "",
};

type PropertiesProps = {
  values: Record<string, string>;
  cleaned: string[];
  onChange: (name: string, value: string) => void;
};

export function PropertiesForm({ values, cleaned, onChange }: PropertiesProps): ReactElement {
  return (
    <div className="field-form">
      {Object.entries(PROPERTIES).map(([name, hint]) => (
        <Field inline key={name} label={name} warning={cleaned.includes(name) ? LEFT_OUT : undefined}>
          {(control) => (
            <Input
              {...control}
              className="input mono"
              placeholder={hint}
              value={values[name] ?? ""}
              onChange={(text) => onChange(name, text)}
            />
          )}
        </Field>
      ))}
    </div>
  );
}
