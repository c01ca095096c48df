import { RotateCcw, Send } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useState } from "react";
import { useAction } from "../../../../api/action";
import type { Body, FailedMessage } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { Dialog } from "../../../../components/Dialog";
import { ErrorNotice, Notice } from "../../../../components/Notice";
import { Segmented } from "../../../../components/Segmented";
import { toast } from "../../../../components/Toasts";
import { reasonText } from "../../reasons";
import type { Kept } from "../drafts";
import { contentTypeOf } from "../layout";
import { outgoing, readable } from "../versions";
import { BodyField } from "./BodyField";
import { Changes } from "./Changes";
import {
  bodyChange,
  bodyFrom,
  type Draft,
  fieldChanges,
  isSame,
  rowProblem,
  rowsOf,
  typedOf,
  valuesOf,
} from "./draft";
import { HeadersForm, PropertiesForm } from "./FieldForms";
import { revert, saveEdit, useTrial } from "./saving";
import "./edit.css";

type Props = { message: FailedMessage; kept: Kept<Draft>; onResubmit: () => void; onClose: () => void };

const PARTS = ["Body", "Headers", "Properties"] as const;

/** The message on the left, and on the right how it differs from the original. Closing keeps the draft. */
export function EditDialog({ message, kept, onResubmit, onClose }: Props): ReactElement {
  const [part, setPart] = useState<(typeof PARTS)[number]>("Body");
  const saving = useAction();
  const draft = kept.value ?? {};
  const saved = outgoing(message);
  const savedBody = readable(saved);

  const typed = useMemo(() => draft.body ?? typedOf(savedBody), [draft.body, savedBody]);
  const body = useMemo(() => (draft.body ? bodyFrom(draft.body) : savedBody), [draft.body, savedBody]);
  const compared = usePaused(body ?? savedBody);
  const rows = draft.headers ?? rowsOf(saved.headers);
  const fields = fieldChanges(message, draft);
  const trial = useTrial(message, fields);
  const hidden = rowsOf(saved.headers).filter(
    ({ name }) => message.cleaned.includes(name) && !message.changes.some((change) => change.name === name),
  );

  const isChanged = !body || !isSame(body, savedBody) || fields.headers.length + fields.properties.length > 0;
  const isValid = body !== null && !trial.error && rows.every((row) => !rowProblem(row, rows));
  const error = saving.error ?? trial.error;

  function change(next: Draft): void {
    saving.clear();
    kept.set({ ...draft, ...next });
  }

  function close(): void {
    if (!isChanged) kept.set(null);
    onClose();
  }

  function drop(): void {
    kept.set(null);
    toast("Dropped the unsaved edits", () => kept.set(draft));
  }

  const save = (then?: () => void): Promise<void> =>
    saving.run(async () => {
      if (body && isChanged) await saveEdit({ id: message.id, ...fields, ...bodyChange(message, body) });
      kept.set(null);
      onClose();
      then?.();
    });

  return (
    <Dialog
      broad
      title={`Edit ${message.routing_key || `message ${message.id}`}`}
      description={
        <span className="editing-error truncate">
          {message.error?.split("\n")[0] ?? reasonText(message.reason)}
        </span>
      }
      onClose={close}
    >
      <div className="editing">
        <div className="page">
          <div className="part-tabs">
            <Segmented
              label="Part to edit"
              value={part}
              options={PARTS.map((value) => ({ value, label: value }))}
              onChange={setPart}
            />
          </div>
          {part === "Body" && (
            <BodyField
              typed={typed}
              body={body}
              contentType={contentTypeOf(saved.properties)}
              compression={saved.opened?.body ? message.opened?.compression : undefined}
              onChange={(next) => change({ body: next })}
            />
          )}
          {part === "Headers" && (
            <HeadersForm
              rows={rows}
              hidden={new Set(hidden.map(({ key }) => key))}
              cleaned={trial.cleaned}
              onChange={(headers) => change({ headers })}
            />
          )}
          {part === "Properties" && (
            <PropertiesForm
              values={{ ...valuesOf(saved.properties), ...draft.properties }}
              cleaned={trial.cleaned}
              onChange={(name, value) => change({ properties: { ...draft.properties, [name]: value } })}
            />
          )}
          {error && <ErrorNotice error={error} />}
          {!kept.isStored && (
            <Notice tone="warning" title="This is too large to keep over a restart. Save it." />
          )}
        </div>
        <div className="editing-changes">
          <h3>Changes from the original, which is kept</h3>
          <div>
            <Changes message={message} body={compared} fields={trial.changes} />
          </div>
        </div>
      </div>
      <footer>
        <div className="row grow">
          {isChanged && (
            <Button tone="quiet" icon={RotateCcw} onClick={drop}>
              Drop unsaved edits
            </Button>
          )}
          {!isChanged && message.edited && (
            <Button
              tone="quiet"
              icon={RotateCcw}
              onClick={() => saving.run(() => revert(message).then(() => kept.set(null)))}
            >
              Revert to the original
            </Button>
          )}
        </div>
        <Button onClick={close}>Close</Button>
        <Button disabled={!isChanged || !isValid || saving.busy} onClick={() => save()}>
          Save
        </Button>
        <Button
          tone="primary"
          icon={Send}
          busy={saving.busy}
          disabled={!isValid}
          onClick={() => save(onResubmit)}
        >
          {isChanged ? "Save and resubmit…" : "Resubmit…"}
        </Button>
      </footer>
    </Dialog>
  );
}

const MOST_COMPARED_AT_ONCE = 32 << 10;

/** A long body is compared only once typing has paused. */
function usePaused(body: Body): Body {
  const [paused, setPaused] = useState(body);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(body), 500);
    return () => clearTimeout(timer);
  }, [body]);
  return Math.max(body.data.length, paused.data.length) > MOST_COMPARED_AT_ONCE ? paused : body;
}
