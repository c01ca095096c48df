import type { ReactElement } from "react";
import type { ArgumentRow } from "../../../../api/generated";
import "./forms.css";

/** Arguments to read. Each says its type, since the text 2 and the number 2 do not match each other. */
export function ArgumentList({ rows }: { rows: ArgumentRow[] }): ReactElement {
  if (rows.length === 0) return <p className="section-note">None.</p>;
  return (
    <dl className="settings argument-list">
      {rows.map(({ key, type, value }) => (
        <div key={key}>
          <dt className="mono">{key}</dt>
          <dd>
            <span className="mono">{type === "text" && value === "" ? '""' : value}</span>{" "}
            <span className="argument-type">{type}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
