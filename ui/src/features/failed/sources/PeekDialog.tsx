import { Inbox } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { asApiError, call, type Target } from "../../../api/client";
import type { ApiError, Peeked, SourceRow } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { Dialog, FormDialog } from "../../../components/Dialog";
import { count, counted } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { Age } from "../Age";
import { Failure } from "../list/Failure";
import { PeekedPane } from "../message/PeekedPane";
import { OtherConsumers } from "./TakeDialog";

type Props = { target: Target; source: SourceRow; onCollect: () => undefined; onClose: () => void };

export function PeekDialog(props: Props): ReactElement {
  const { source, onCollect, onClose } = props;
  if (source.queue_type !== "quorum") return <Peek {...props} />;
  return (
    <FormDialog
      wide
      title="Peeking at a quorum queue can destroy messages"
      description={`Each look counts as a delivery, and ${source.queue} drops or dead-letters a message that passes its delivery limit. Collect instead: that moves the messages off the broker into Harebell's database, and loses none.`}
      action={source.messages ? `Collect ${counted(source.messages, "message")}` : "Collect"}
      onSubmit={onCollect}
      onClose={onClose}
    >
      <OtherConsumers consumers={source.consumers} />
    </FormDialog>
  );
}

const [FIRST, MOST] = [20, 200];

function Peek({ target: { solution, group }, source: { queue }, onClose }: Props): ReactElement {
  const [asked, ask] = useState({ limit: FIRST });
  const [{ peeked, error }, setAnswer] = useState<{ peeked?: Peeked; error?: ApiError }>({});
  const [open, setOpen] = useState(0);
  // A peek is a delivery, and is on record: it is not repeated unasked, as a reading would be.
  useEffect(() => {
    call("failed.peek", { solution, group, queue, ...asked }).then(
      (peeked) => setAnswer({ peeked }),
      (error) => setAnswer({ error: asApiError(error) }),
    );
  }, [solution, group, queue, asked]);

  function body(): ReactElement {
    if (error)
      return <ErrorState error={error} target={{ solution, group }} onRetry={() => ask({ ...asked })} />;
    if (!peeked) return <LoadingState>Reading the first messages</LoadingState>;
    const message = peeked.messages[open] ?? peeked.messages[0];
    if (!message) return <EmptyState icon={Inbox} title="No message is ready in this queue" />;
    return (
      <>
        <LongList label="Peeked messages" items={[...peeked.messages.entries()]} rowHeight={52}>
          {([index, row]) => (
            <button
              type="button"
              className="peeked"
              aria-current={row === message}
              onClick={() => setOpen(index)}
              onFocus={() => setOpen(index)}
            >
              <span className="row">
                <Failure reason={row.reason} error={row.error} />
                {row.failed_at !== null && <Age time={row.failed_at} />}
              </span>
              <span className="mono muted truncate">{row.preview}</span>
            </button>
          )}
        </LongList>
        <PeekedPane key={open} message={message} />
      </>
    );
  }

  const shown = peeked?.messages.length ?? 0;
  return (
    <Dialog
      broad
      title={`Peek at ${queue}`}
      description="These messages stay in the queue, marked as redelivered. To mend or resubmit them, collect them."
      onClose={onClose}
    >
      <div className="peek">{body()}</div>
      <footer>
        <div className="row grow muted">
          {peeked &&
            shown > 0 &&
            (peeked.ready > shown
              ? `The first ${count(shown)} of ${count(peeked.ready)} messages`
              : counted(shown, "message"))}
          {peeked && peeked.ready > shown && shown === FIRST && asked.limit === FIRST && (
            <Button tone="quiet" onClick={() => ask({ limit: MOST })}>
              Show up to {MOST}
            </Button>
          )}
        </div>
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  );
}
