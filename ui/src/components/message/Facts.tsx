import { type ReactElement, type ReactNode, useState } from "react";
import type { Field } from "../../api/generated";
import { Badge } from "../Badge";
import { count } from "../format";
import "./message.css";

type ListProps = {
  title: string;
  fields: Field[];
  typed?: boolean;
  /** Stands below a field's name. */
  remark?: (field: Field) => ReactNode;
};

export function FieldList({ title, fields, typed, remark }: ListProps): ReactElement {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {fields.length === 0 && <p className="muted">None.</p>}
      <dl className="facts fields mono">
        {fields.map((field) => (
          <div key={field.name}>
            <dt>
              {field.name}
              {remark?.(field)}
            </dt>
            <dd>
              {typed && <Badge>{field.type}</Badge>}
              <Clipped text={field.value} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

const CLIP = 200;

/** A header can hold a whole stack trace. */
export function Clipped({ text }: { text: string }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  if (text.length <= 1.5 * CLIP) return text;
  return (
    <>
      {isWhole ? text : `${text.slice(0, CLIP)}…`}{" "}
      <button type="button" className="text-link" onClick={() => setWhole(!isWhole)}>
        {isWhole ? "Show less" : `Show all ${count(text.length)} characters`}
      </button>
    </>
  );
}

/** Leaves out the facts that are null. */
export function Facts({
  facts,
  className = "facts",
}: {
  facts: Array<[string, ReactNode]>;
  className?: string;
}): ReactElement {
  return (
    <dl className={className}>
      {facts.map(
        ([name, value]) =>
          value !== null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
