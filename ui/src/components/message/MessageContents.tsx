import { type ReactElement, type ReactNode, useState } from "react";
import type { Sample } from "../../api/generated";
import { useReading } from "../../api/readings";
import { Field, Input } from "../Field";
import { Pairs } from "../Pairs";
import { Segmented } from "../Segmented";
import "./message.css";

type Fields = Pick<Sample, "headers" | "properties">;

type Props = {
  label: string;
  body: ReactNode;
  fields: Fields;
  /** Properties that are not for the user to set. */
  without?: string[];
  onChange: (change: Partial<Fields>) => void;
  children?: ReactNode;
};

type Part = "body" | "headers" | "properties";

/** The body, headers and properties of a message that is being written, one at a time. */
export function MessageContents({
  label,
  body,
  fields,
  without = [],
  onChange,
  children,
}: Props): ReactElement {
  const { headers, properties } = fields;
  const [part, setPart] = useState<Part>("body");
  const known = useReading("condition.form", {}).data?.properties ?? [];
  const tally = (pairs: object): ReactNode =>
    Object.keys(pairs).length > 0 && <b>{Object.keys(pairs).length}</b>;

  function setProperty(name: string, text: string): void {
    const { [name]: _, ...others } = properties;
    onChange({ properties: text === "" ? others : { ...others, [name]: text } });
  }

  return (
    <div className="message-contents">
      <Segmented
        label={label}
        value={part}
        options={[
          { value: "body", label: "Body" },
          { value: "headers", label: <>Headers {tally(headers)}</> },
          { value: "properties", label: <>Properties {tally(properties)}</> },
        ]}
        onChange={setPart}
      />
      {part === "body" && body}
      {part === "headers" && (
        <Pairs
          labels={["Header", "Its value"]}
          pairs={headers}
          onChange={(next) => onChange({ headers: next })}
        />
      )}
      {part === "properties" && (
        <div className="message-properties">
          {known
            .filter((name) => !["topic", "sender", ...without].includes(name))
            .map((name) => (
              <Field inline key={name} label={name}>
                {(control) => (
                  <Input
                    {...control}
                    className="input mono"
                    value={properties[name] ?? ""}
                    onChange={(text) => setProperty(name, text)}
                  />
                )}
              </Field>
            ))}
        </div>
      )}
      {children}
    </div>
  );
}
