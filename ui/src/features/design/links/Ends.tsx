import type { ReactElement } from "react";
import type { Link } from "../../../api/generated";
import { Field, Select } from "../../../components/Field";
import { useEditor } from "../editor";
import "./links.css";

export type Ends = Pick<Link, "from" | "to">;

export function EndFields({ ends, onChange }: { ends: Ends; onChange: (ends: Ends) => void }): ReactElement {
  const { groups } = useEditor().design.solution;
  const names = [...new Set([...groups.map(({ name }) => name), ends.from, ends.to])];
  const field = (key: keyof Ends, other: keyof Ends, label: string): ReactElement => (
    <Field label={label} anchor={key}>
      {(control) => (
        <Select
          {...control}
          value={ends[key]}
          // To choose the group at the other end turns the link round.
          onChange={(name) =>
            onChange({ ...ends, [key]: name, [other]: name === ends[other] ? ends[key] : ends[other] })
          }
        >
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      )}
    </Field>
  );
  return (
    <div className="link-ends">
      {field("from", "to", "From")}
      {field("to", "from", "To")}
    </div>
  );
}
