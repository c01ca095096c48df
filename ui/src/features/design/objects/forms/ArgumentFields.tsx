import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { ArgumentRow, ArgumentType, KnownKey } from "../../../../api/generated";
import { IconButton } from "../../../../components/Button";
import { type ControlProps, Field, Input, Select } from "../../../../components/Field";
import { fullStop } from "../../../../components/format";
import { Suggest } from "../../../../components/Suggest";
import { useEditor } from "../../editor";
import { Options } from "./Options";

type Props = {
  row: ArgumentRow;
  autoFocus?: boolean;
  onChange: (row: ArgumentRow) => void;
  onRemove: () => void;
};

export function KnownArgument({
  known,
  row,
  autoFocus,
  onChange,
  onRemove,
}: Props & { known: KnownKey }): ReactElement {
  const { exchanges } = useEditor().design.solution.plain;
  const choices = known.type === "boolean" ? TRUTHS : known.choices;

  function control(ids: ControlProps): ReactElement {
    const props = {
      ...ids,
      autoFocus,
      value: row.value,
      onChange: (value: string) => onChange({ ...row, value }),
    };
    if (choices.length > 0) {
      return (
        <Select {...props}>
          <Options values={choices} current={row.value} />
        </Select>
      );
    }
    if (!known.key.endsWith("-exchange")) return <Input className="input mono" {...props} />;
    return <Suggest {...props} suggestions={exchanges.filter((it) => !it.remove).map((it) => it.name)} />;
  }

  return (
    <div className="known-argument">
      <Field label={known.label} help={fullStop(known.help)}>
        {(ids) => (
          <>
            {control(ids)}
            <IconButton icon={X} label={`Remove ${known.key}`} onClick={onRemove} />
          </>
        )}
      </Field>
      <span className="argument-key mono truncate" title={known.key}>
        {known.key}
      </span>
    </div>
  );
}

export function OtherArgument({
  label,
  row,
  autoFocus,
  onChange,
  onRemove,
}: Props & { label: string }): ReactElement {
  const value = {
    "aria-label": `${label} value`,
    value: row.value,
    onChange: (value: string) => onChange({ ...row, value }),
  };

  function retype(type: ArgumentType): void {
    const isKept = type !== "void" && (type !== "boolean" || TRUTHS.includes(row.value));
    onChange({ ...row, type, value: isKept ? row.value : type === "boolean" ? "true" : "" });
  }

  return (
    <div className="other-argument">
      <Input
        className="input mono"
        aria-label={`${label} key`}
        placeholder="Key"
        autoFocus={autoFocus}
        value={row.key}
        onChange={(key) => onChange({ ...row, key })}
      />
      <Select aria-label={`${label} type`} value={row.type} onChange={(type) => retype(type as ArgumentType)}>
        <Options values={Object.keys(EXAMPLES)} current={row.type} />
      </Select>
      {row.type === "boolean" ? (
        <Select {...value}>
          <Options values={TRUTHS} current={row.value} />
        </Select>
      ) : (
        <Input
          className="input mono"
          placeholder={EXAMPLES[row.type]}
          disabled={row.type === "void"}
          {...value}
        />
      )}
      <IconButton icon={X} label={`Remove ${row.key || label.toLowerCase()}`} onClick={onRemove} />
    </div>
  );
}

const TRUTHS = ["true", "false"];

const EXAMPLES: Record<ArgumentType, string> = {
  text: "Value",
  integer: "10",
  float: "1.5",
  boolean: "true",
  list: '["a", "b"]',
  table: '{"a": 1}',
  void: "No value",
};
