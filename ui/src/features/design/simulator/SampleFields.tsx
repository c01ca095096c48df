import { type ReactElement, type ReactNode, useMemo, useState } from "react";
import { useReading } from "../../../api/readings";
import { Field, FieldNotes, Input } from "../../../components/Field";
import { Pairs } from "../../../components/Pairs";
import { Segmented } from "../../../components/Segmented";
import { Suggest } from "../../../components/Suggest";
import { useEditor } from "../editor";
import { KEPT_BODY_LENGTH, useBench } from "./sample";
import "./simulator.css";

/** Where the sample is sent, and by whom. */
export function Addressing({ children }: { children?: ReactNode }): ReactElement {
  const { solution, revision } = useEditor().design;
  const { sample, changeSample } = useBench();
  const tree = useReading("design.patterns", { solution: solution.id }, { version: revision, keep: true })
    .data?.tree;
  const topics = useMemo(() => tree?.map(({ topic }) => topic) ?? [], [tree]);
  const senders = useMemo(() => solution.parties.map(({ name }) => name), [solution.parties]);

  return (
    <div className="addressing">
      <Field label="Topic">
        {(control) => (
          <Suggest
            {...control}
            value={sample.topic}
            suggestions={topics}
            onChange={(topic) => changeSample({ topic })}
          />
        )}
      </Field>
      <Field label="Sender">
        {(control) => (
          <Suggest
            {...control}
            className="input"
            placeholder="Anyone"
            value={sample.sender ?? ""}
            suggestions={senders}
            onChange={(sender) => changeSample({ sender: sender || null })}
          />
        )}
      </Field>
      {children}
    </div>
  );
}

type Part = "body" | "headers" | "properties";

export function Contents(): ReactElement {
  const { sample, changeSample } = useBench();
  const [part, setPart] = useState<Part>("body");
  const known = useReading("condition.form", {}).data?.properties ?? [];
  const tally = (pairs: object): ReactNode =>
    Object.keys(pairs).length > 0 && <b>{Object.keys(pairs).length}</b>;

  function setProperty(name: string, text: string): void {
    const { [name]: _, ...others } = sample.properties;
    changeSample({ properties: text === "" ? others : { ...others, [name]: text } });
  }

  return (
    <div className="sample-contents">
      <Segmented
        label="Part of the sample"
        value={part}
        options={[
          { value: "body", label: "Body" },
          { value: "headers", label: <>Headers {tally(sample.headers)}</> },
          { value: "properties", label: <>Properties {tally(sample.properties)}</> },
        ]}
        onChange={setPart}
      />
      {part === "body" && (
        <textarea
          className="input mono"
          aria-label="Sample body"
          placeholder={'JSON, XML or text, such as {"total": 620}'}
          spellCheck={false}
          value={sample.body}
          onChange={({ target }) => changeSample({ body: target.value })}
        />
      )}
      {part === "headers" && (
        <Pairs
          labels={["Header", "Its value"]}
          pairs={sample.headers}
          onChange={(headers) => changeSample({ headers })}
        />
      )}
      {part === "properties" && (
        <div className="sample-properties">
          {known
            .filter((name) => name !== "topic" && name !== "sender")
            .map((name) => (
              <Field inline key={name} label={name}>
                {(control) => (
                  <Input
                    {...control}
                    className="input mono"
                    value={sample.properties[name] ?? ""}
                    onChange={(text) => setProperty(name, text)}
                  />
                )}
              </Field>
            ))}
        </div>
      )}
      {sample.body.length > KEPT_BODY_LENGTH && (
        <FieldNotes warning="A sample this long is not kept over a restart." />
      )}
    </div>
  );
}
