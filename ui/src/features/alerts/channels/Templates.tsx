import { ChevronRight } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useReading } from "../../../api/readings";
import { Field, TextField } from "../../../components/Field";
import { notesOf } from "../editing";
import { FORMATS } from "./draft";
import type { FormPart } from "./SecretFields";

type Box = HTMLInputElement | HTMLTextAreaElement;

/** The subject and the body, in place of the usual ones. */
export function Templates({ draft, check, onChange }: FormPart): ReactElement {
  const form = useReading("alerts.form", {}).data;
  const problems = check?.diagnostics ?? [];
  const isMail = draft.kind === "mail";
  const key = isMail ? "mailBody" : "hookBody";
  const [startsOpen] = useState(draft[key] !== "" || (isMail && draft.subject !== ""));
  const subject = useRef<HTMLInputElement>(null);
  const body = useRef<HTMLTextAreaElement>(null);
  const last = useRef<Box>(null);

  function insert(name: string): void {
    const box = last.current ?? body.current;
    if (!box) return;
    const [start, end] = [box.selectionStart ?? 0, box.selectionEnd ?? 0];
    const head = `${box.value.slice(0, start)}{{${name}}}`;
    flushSync(() => onChange({ [box === subject.current ? "subject" : key]: head + box.value.slice(end) }));
    box.focus();
    box.setSelectionRange(head.length, head.length);
  }

  const remember = ({ currentTarget }: { currentTarget: Box }): void => {
    last.current = currentTarget;
  };

  return (
    <details className="disclosure" open={startsOpen}>
      <summary>
        <ChevronRight />
        {isMail ? "Subject and body" : "Body"}
      </summary>
      <div className="stack">
        {isMail && (
          <TextField
            ref={subject}
            label="Subject template"
            className="input mono"
            placeholder={form?.subject}
            {...notesOf(problems, "subject")}
            value={draft.subject}
            onFocus={remember}
            onChange={(text) => onChange({ subject: text })}
          />
        )}
        <Field label="Body template" help="Left empty, the usual one is sent." {...notesOf(problems, "body")}>
          {(control) => (
            <textarea
              {...control}
              ref={body}
              className="input mono"
              rows={isMail ? 6 : 3}
              spellCheck={false}
              placeholder={isMail ? (draft.html ? form?.html : form?.body) : FORMATS[draft.format].example}
              value={draft[key]}
              onFocus={remember}
              onChange={({ target }) => onChange({ [key]: target.value })}
            />
          )}
        </Field>
        <ul className="alerts-placeholders" aria-label="Placeholders">
          {form?.placeholders.map(({ name, help }) => (
            <li key={name}>
              <button
                type="button"
                className="alerts-link mono"
                title="Insert it"
                onClick={() => insert(name)}
              >
                {`{{${name}}}`}
              </button>
              <span className="muted">{help}</span>
            </li>
          ))}
        </ul>
      </div>
    </details>
  );
}
