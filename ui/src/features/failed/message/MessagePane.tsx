import { EyeOff, Pencil, Send, StickyNote, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { FailedMessage, FailedRow, Mark, Selection } from "../../../api/generated";
import { recall, useReading } from "../../../api/readings";
import { useRefusal } from "../../../api/rights";
import { IconButton } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { Actions } from "./Actions";
import { BodyView } from "./BodyView";
import { useDraft } from "./drafts";
import { SavedChanges } from "./edit/Changes";
import type { Draft } from "./edit/draft";
import { EditDialog } from "./edit/EditDialog";
import { Failure } from "./Failure";
import { Details, History } from "./History";
import { Note } from "./Note";
import { Fields, Parts, tracePart } from "./Parts";
import { Status } from "./Status";
import { outgoing, readable } from "./versions";
import { Warnings } from "./Warnings";

type Props = {
  id: number;
  /** As the list has it. It is all that a user who may not read messages gets. */
  row: FailedRow | null | undefined;
  onClose: () => void;
  onOpen: (id: number) => void;
  /** With `ask`, even a plain message gets the dialog. */
  onResubmit: (selection: Selection, ask?: boolean) => void;
  onMark: (selection: Selection, mark: Mark) => void;
};

/** A larger body is not read again and again to see what other processes did. */
const MOST_POLLED = 256 << 10;

export function MessagePane(props: Props): ReactElement {
  const { id, row, onClose } = props;
  const refusal = useRefusal("failed.show");
  const known = recall("failed.show", { id });
  const isLarge = known && Math.max(known.size, readable(outgoing(known)).data.length) > MOST_POLLED;
  const { data, error, retry } = useReading("failed.show", { id }, { every: isLarge ? undefined : 3000 });
  return (
    <aside className="message" aria-label="Message">
      {data && error?.code !== "not_found" ? (
        <>
          <Message key={id} {...props} message={data} />
          {error && <ErrorNotice error={error} />}
        </>
      ) : refusal && row ? (
        <Withheld {...props} row={row} refusal={refusal} />
      ) : (
        <>
          <header className="message-header">
            <h2 className="grow">Message {id}</h2>
            <IconButton icon={X} label="Close the message" onClick={onClose} />
          </header>
          {error ? (
            <ErrorState error={error} onRetry={retry} />
          ) : (
            <LoadingState>Opening the message</LoadingState>
          )}
        </>
      )}
    </aside>
  );
}

function Withheld({
  row,
  refusal,
  onClose,
  onResubmit,
  onMark,
}: Props & { row: FailedRow; refusal: string }): ReactElement {
  const { id, routing_key } = row;
  return (
    <>
      <header className="message-header">
        <h2 className="truncate">{routing_key || `Message ${id}`}</h2>
        <Status row={row} />
        <span className="grow" />
        <IconButton icon={X} label="Close the message" onClick={onClose} />
      </header>
      <div className="message-summary">
        <Failure failed={row} />
      </div>
      <EmptyState icon={EyeOff} title="Its body and headers are not shown">
        {refusal}. An administrator can grant it.
      </EmptyState>
      <Actions
        row={row}
        onResubmit={(ask) => onResubmit({ ids: [id] }, ask)}
        onMark={(mark) => onMark({ ids: [id] }, mark)}
      />
    </>
  );
}

function Message({
  message,
  onClose,
  onOpen,
  onResubmit,
  onMark,
}: Props & { message: FailedMessage }): ReactElement {
  const { id, status, routing_key, chain, cleaned } = message;
  const draft = useDraft<Draft>("edit", message);
  const note = useDraft<string>("note", message);
  const [isEditing, setEditing] = useState(false);
  const [isNoting, setNoting] = useState(false);
  const isOpen = status === "unresolved" || status === "unknown";
  const hasDraft = isOpen && draft.value !== null;
  const version = outgoing(message);
  const title = routing_key || `Message ${id}`;
  const edit = (): void => setEditing(true);
  const resubmit = (ask: boolean): void => onResubmit({ ids: [id] }, ask);

  function writeNote(): void {
    setNoting(true);
    note.set(note.value ?? message.note ?? "");
  }

  const section = "Failed";
  useCommands([
    {
      section,
      needs: "failed.edit",
      title: "Edit the message",
      icon: Pencil,
      keys: ["e"],
      disabled: !isOpen,
      run: edit,
    },
    { section, needs: "failed.note", title: "Write a note", icon: StickyNote, keys: ["n"], run: writeNote },
    {
      section,
      needs: "failed.resubmit",
      title: "Resubmit the message with options…",
      icon: Send,
      keys: ["shift+r"],
      disabled: !isOpen,
      run: () => resubmit(true),
    },
  ]);

  const body = (
    <BodyView
      version={version}
      original={message.edited_body ? message : undefined}
      envelope={message.envelope}
    />
  );
  return (
    <>
      <header className="message-header">
        <h2 className="truncate" title={title}>
          {title}
        </h2>
        <Status row={message} />
        <span className="grow" />
        <IconButton needs="failed.note" icon={StickyNote} label="Write a note" onClick={writeNote} />
        <IconButton icon={X} label="Close the message" onClick={onClose} />
      </header>
      <div className="message-summary">
        <Note row={message} draft={note} takesFocus={isNoting} onWrite={writeNote} />
        <Warnings message={message} onOpen={onOpen} />
        <Failure failed={message} />
      </div>
      <Parts
        title={title}
        parts={[
          { name: "Body", content: body },
          message.edited && {
            name: "Edits",
            content: (
              <div className="message-details">
                <SavedChanges message={message} canRevert={isOpen} />
              </div>
            ),
          },
          { name: "Headers", content: <Fields {...version} cleaned={cleaned} /> },
          tracePart(message),
          {
            name: "History",
            count: chain.length > 1 ? chain.length : undefined,
            content: <History message={message} onOpen={onOpen} />,
          },
          { name: "Details", content: <Details message={message} /> },
        ]}
      />
      {hasDraft && (
        <Notice
          tone="accent"
          title={
            <>
              Your edits are not saved.{" "}
              <button type="button" className="text-link" onClick={edit}>
                Go on editing
              </button>
            </>
          }
        />
      )}
      <Actions
        row={message}
        onEdit={edit}
        onResubmit={resubmit}
        onMark={(mark) => onMark({ ids: [id] }, mark)}
      />
      {isEditing && (
        <EditDialog
          message={message}
          kept={draft}
          onResubmit={() => resubmit(true)}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}
