import { type ReactElement, type ReactNode, useMemo } from "react";
import { useReading } from "../../../api/readings";
import { Field, FieldNotes } from "../../../components/Field";
import { MessageContents } from "../../../components/message/MessageContents";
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

export function Contents(): ReactElement {
  const { sample, changeSample } = useBench();
  const body = (
    <textarea
      className="input mono"
      aria-label="Sample body"
      placeholder={'JSON, XML or text, such as {"total": 620}'}
      spellCheck={false}
      value={sample.body}
      onChange={({ target }) => changeSample({ body: target.value })}
    />
  );
  return (
    <MessageContents label="Part of the sample" body={body} fields={sample} onChange={changeSample}>
      {sample.body.length > KEPT_BODY_LENGTH && (
        <FieldNotes warning="A sample this long is not kept over a restart." />
      )}
    </MessageContents>
  );
}
