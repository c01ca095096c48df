import type { ReactElement } from "react";
import type { Field } from "../../api/generated";
import { Badge } from "../Badge";
import "./message.css";

export function FieldList({
  title,
  fields,
  typed,
}: {
  title: string;
  fields: Field[];
  typed?: boolean;
}): ReactElement {
  return (
    <section>
      <h3>{title}</h3>
      {fields.length === 0 && <p className="muted">None.</p>}
      <dl className="facts fields mono">
        {fields.map(({ name, type, value }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {typed && <Badge>{type}</Badge>}
              {value}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** Leaves out the facts that are null. */
export function Facts({ facts }: { facts: Array<[string, string | null]> }): ReactElement {
  return (
    <dl className="facts">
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
