import { CircleCheck, Copy, RotateCcw, Send, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useAction } from "../../api/action";
import { call } from "../../api/client";
import type { Body, FailedMessage, FailedRow } from "../../api/generated";
import { remember, useReading } from "../../api/readings";
import { Badge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { counted } from "../../components/format";
import { BodyEditor } from "../../components/message/BodyEditor";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Segmented } from "../../components/Segmented";
import { ErrorState, LoadingState } from "../../components/State";
import { copyText, toast, toastError } from "../../components/Toasts";
import { Marks } from "./columns";
import { readDraft, writeDraft } from "./drafts";
import { Deaths, Fields, Origin } from "./MessageFacts";
import { reasonText } from "./reasons";

type Props = { busy: boolean; onResubmit: (row: FailedRow) => void; onClose: () => void };

export function MessagePane({ id, ...props }: Props & { id: number }): ReactElement {
  const { data, error, retry } = useReading("failed.show", { id });
  return (
    <aside className="message" aria-label="Message">
      {data ? (
        <Message message={data} {...props} />
      ) : error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Opening the message</LoadingState>
      )}
    </aside>
  );
}

type Tab = "body" | "fields" | "deaths";

function Message({ message, busy, onResubmit, onClose }: Props & { message: FailedMessage }): ReactElement {
  const { id, status } = message;
  const [tab, setTab] = useState<Tab>("body");
  const [draft, setDraft] = useState(() => ({ body: readDraft(message), kept: true }));
  const saving = useAction();
  const editable = status === "unresolved" || status === "unknown";
  const saved = message.edited_body ?? message.body;
  const unsaved = editable ? draft.body : null;
  const body = unsaved ?? saved;
  const contentType = message.properties.find(({ name }) => name === "content_type")?.value;

  function keep(next: Body | null): void {
    setDraft({ body: next, kept: writeDraft(message, next) });
    saving.clear();
  }

  async function save(next: Body | null): Promise<FailedMessage> {
    const result = await call("failed.edit", { id, body: next });
    remember("failed.show", { id }, result);
    return result;
  }

  async function saveDraft(): Promise<FailedMessage> {
    if (!unsaved) return message;
    const result = await save(unsaved);
    keep(null);
    return result;
  }

  async function revert(): Promise<void> {
    await save(null);
    toast("The body is the original again", () => void save(saved).catch(toastError));
  }

  return (
    <>
      <header className="message-header">
        <h2 className="truncate" title={message.routing_key}>
          {message.routing_key || `Message ${id}`}
        </h2>
        {status === "resolved" ? (
          <Badge tone="good" icon={CircleCheck}>
            Resolved
          </Badge>
        ) : (
          <Badge tone={message.reason === "removed" ? "neutral" : "bad"}>{reasonText(message.reason)}</Badge>
        )}
        <Marks row={message} />
        <span className="grow" />
        <IconButton icon={X} label="Close the message" onClick={onClose} />
      </header>
      <Origin message={message} />
      <div className="message-tabs">
        <Segmented<Tab>
          label="Part of the message"
          value={tab}
          options={[
            { value: "body", label: "Body" },
            { value: "fields", label: "Properties and headers" },
            {
              value: "deaths",
              label: message.deaths.length > 0 ? counted(message.deaths.length, "death") : "Deaths",
            },
          ]}
          onChange={setTab}
        />
        <span className="grow" />
        {tab === "body" && body.encoding === "base64" && <Badge title="The body is not text">Base64</Badge>}
        {tab === "body" && (
          <IconButton icon={Copy} label="Copy the body" onClick={() => copyText(body.data, "the body")} />
        )}
      </div>
      {tab === "body" && (
        <BodyEditor
          body={body}
          contentType={contentType}
          readOnly={!editable || saving.busy}
          onChange={(data) => keep(data === saved.data ? null : { encoding: body.encoding, data })}
        />
      )}
      {tab === "fields" && <Fields message={message} />}
      {tab === "deaths" && <Deaths deaths={message.deaths} />}
      {saving.error && <ErrorNotice error={saving.error} />}
      {!draft.kept && (
        <Notice tone="warning" title="This body is too large to keep unsaved. Save it before you leave." />
      )}
      {editable && (
        <footer className="message-footer">
          {unsaved && (
            <>
              <Button disabled={saving.busy} onClick={() => saving.run(saveDraft)}>
                Save
              </Button>
              <Button tone="quiet" onClick={() => keep(null)}>
                Discard changes
              </Button>
            </>
          )}
          {!unsaved && message.edited && (
            <Button tone="quiet" icon={RotateCcw} onClick={() => saving.run(revert)}>
              Revert to the original
            </Button>
          )}
          <span className="grow" />
          <Button
            tone="primary"
            icon={Send}
            disabled={busy || saving.busy}
            onClick={() => saving.run(() => saveDraft().then(onResubmit))}
          >
            {unsaved ? "Save and resubmit" : "Resubmit"}
          </Button>
        </footer>
      )}
    </>
  );
}
