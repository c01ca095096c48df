import { Plus, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { flushSync } from "react-dom";
import type { Response } from "../../../api/client";
import type { Leaf, Literal, MessageProperty, Operand, OperatorChoice } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { Input, Select } from "../../../components/Field";
import { Pairs } from "../../../components/Pairs";
import { fitted, isWellTyped, retyped, type Single } from "./tree";

type Props = {
  leaf: Leaf;
  choices: Response<"condition.form">;
  finding: ReactNode;
  onChange: (leaf: Leaf) => void;
};

const OPERANDS: Record<Operand["kind"], string> = {
  json: "JSON field",
  header: "Header",
  property: "Property",
  xpath: "XML node",
  body: "Body text",
};

/** One test: what it reads, how it compares, and with what. */
export function LeafFields({ leaf, choices, finding, onChange }: Props): ReactElement {
  const { operand, op, value } = leaf;
  const takes = choices.operators.find((choice) => choice.op === op)?.takes ?? "any";
  const setOperand = (next: Operand): void => onChange({ ...leaf, operand: next });
  const setValue = (next: Literal): void => onChange({ ...leaf, value: next });

  function setOperator(chosen: string): void {
    const next = choices.operators.find((choice) => choice.op === chosen) as OperatorChoice;
    onChange({
      operand,
      op: next.op,
      value: next.takes === takes && value ? value : fitted(value, next.takes),
    });
  }

  return (
    <div className="leaf">
      <div className="leaf-fields">
        <Select
          aria-label="Reads"
          value={operand.kind}
          onChange={(kind) => setOperand(reread(operand, kind))}
        >
          {Object.entries(OPERANDS).map(([kind, label]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
        <Subject operand={operand} properties={choices.properties} onChange={setOperand} />
        <Select aria-label="Operator" value={op} onChange={setOperator}>
          {choices.operators.map((choice) => (
            <option key={choice.op} value={choice.op}>
              {choice.label}
            </option>
          ))}
        </Select>
        {value && value.kind !== "list" && (
          <Value label="Value" value={value} takes={takes} onChange={setValue} />
        )}
      </div>
      {value?.kind === "list" && (
        <Values
          values={value.value as Single[]}
          onChange={(values) => setValue({ kind: "list", value: values })}
        />
      )}
      {operand.kind === "xpath" && (
        <Pairs
          labels={["Prefix", "Namespace"]}
          pairs={operand.namespaces}
          onChange={(namespaces) => setOperand({ ...operand, namespaces })}
        />
      )}
      <p className="finding">
        {isWellTyped(value) ? finding : <span className="text-bad">Write a number, such as 500 or 0.5.</span>}
      </p>
    </div>
  );
}

function reread(operand: Operand, kind: string): Operand {
  const typed = "path" in operand ? operand.path : operand.kind === "header" ? operand.name : "";
  const operands: Record<Operand["kind"], Operand> = {
    json: { kind: "json", path: typed },
    header: { kind: "header", name: typed },
    property: { kind: "property", name: "type" },
    xpath: { kind: "xpath", path: typed, namespaces: {} },
    body: { kind: "body" },
  };
  return operands[kind as Operand["kind"]];
}

type SubjectProps = { operand: Operand; properties: MessageProperty[]; onChange: (operand: Operand) => void };

function Subject({ operand, properties, onChange }: SubjectProps): ReactElement | null {
  switch (operand.kind) {
    case "body":
      return null;
    case "property":
      return (
        <Select
          aria-label="Property"
          value={operand.name}
          onChange={(name) => onChange({ ...operand, name: name as MessageProperty })}
        >
          {properties.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      );
    case "header":
      return (
        <Input
          className="input mono"
          aria-label="Header name"
          placeholder="Header name"
          value={operand.name}
          onChange={(name) => onChange({ ...operand, name })}
        />
      );
    default:
      return (
        <Input
          className="input mono"
          aria-label={operand.kind === "json" ? "JSONPath" : "XPath"}
          placeholder={operand.kind === "json" ? "As $.total" : "As /order/@id"}
          value={operand.path}
          onChange={(path) => onChange({ ...operand, path })}
        />
      );
  }
}

type ValueProps = {
  label: string;
  value: Single;
  takes: OperatorChoice["takes"];
  onChange: (value: Single) => void;
};

const KINDS: Array<{ kind: Single["kind"]; label: string; fits: Array<OperatorChoice["takes"]> }> = [
  { kind: "text", label: "text", fits: ["any", "ordered", "text"] },
  { kind: "number", label: "number", fits: ["any", "ordered"] },
  { kind: "boolean", label: "boolean", fits: ["any"] },
];

function Value({ label, value, takes, onChange }: ValueProps): ReactElement {
  const kinds = KINDS.filter(({ kind, fits }) => fits.includes(takes) || kind === value.kind);
  return (
    <span className="literal">
      {value.kind === "boolean" ? (
        <Select
          aria-label={label}
          value={`${value.value}`}
          onChange={(text) => onChange({ ...value, value: text === "true" })}
        >
          <option>true</option>
          <option>false</option>
        </Select>
      ) : (
        <Input
          className="input mono"
          aria-label={label}
          aria-invalid={value.value !== "" && !isWellTyped(value)}
          placeholder="Value"
          value={value.value}
          onChange={(text) => onChange({ ...value, value: text })}
        />
      )}
      {kinds.length > 1 && (
        <Select
          aria-label={`Type of ${label.toLowerCase()}`}
          value={value.kind}
          onChange={(kind) => onChange(retyped(value, kind as Single["kind"]))}
        >
          {kinds.map(({ kind, label }) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </Select>
      )}
    </span>
  );
}

function Values({
  values,
  onChange,
}: {
  values: Single[];
  onChange: (values: Single[]) => void;
}): ReactElement {
  const next = retyped({ kind: "text", value: "" }, values.at(-1)?.kind ?? "text");
  return (
    <div className="literals">
      <Few
        label="values"
        items={values}
        text={({ value }) => `${value}`}
        pinned={(_, at) => at === values.length - 1}
      >
        {(value, index) => (
          <li key={index}>
            <Value
              label={`Value ${index + 1}`}
              value={value}
              takes="any"
              onChange={(changed) => onChange(values.with(index, changed))}
            />
            <IconButton
              icon={X}
              label={`Remove value ${index + 1}`}
              onClick={() => onChange(values.toSpliced(index, 1))}
            />
          </li>
        )}
      </Few>
      <Button
        className="button quiet small"
        icon={Plus}
        onClick={({ currentTarget }) => {
          flushSync(() => onChange([...values, next]));
          currentTarget.parentElement?.querySelector<HTMLElement>("li:last-child .input")?.focus();
        }}
      >
        Add value
      </Button>
    </div>
  );
}
