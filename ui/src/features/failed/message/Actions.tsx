import { ArchiveRestore, ChevronDown, CircleCheck, Pencil, Send, Trash2 } from "lucide-react";
import type { MouseEvent, ReactElement } from "react";
import type { FailedRow, Mark } from "../../../api/generated";
import { Button, IconButton, Spinner } from "../../../components/Button";
import { fullStop, moment } from "../../../components/format";

type Props = {
  row: FailedRow;
  onEdit?: () => void;
  onResubmit: (ask: boolean) => void;
  onMark: (mark: Mark) => void;
};

/** What can be done with a message in its present status. */
export function Actions({ row, onEdit, onResubmit, onMark }: Props): ReactElement {
  const { status, resolved_at, resubmit_error } = row;
  const mark = (next: Mark) => once(() => onMark(next));

  if (status === "sending") {
    return (
      <footer className="message-footer muted">
        <Spinner /> A resubmit is sending it now.
      </footer>
    );
  }
  if (status === "resolved" || status === "discarded") {
    return (
      <footer className="message-footer">
        <span className="grow muted truncate">
          {status === "resolved" ? "Resolved" : "Discarded"} {moment(resolved_at)}
        </span>
        <Button icon={ArchiveRestore} needs="failed.mark" onClick={mark("unresolved")}>
          Back to unresolved
        </Button>
      </footer>
    );
  }
  if (status === "unknown") {
    return (
      <footer className="decision">
        <strong>It may already have been sent</strong>
        <p>
          {resubmit_error && `${fullStop(resubmit_error)} `}If it has arrived, mark it as resolved: a queue
          that has it would get it twice.
        </p>
        <div>
          <Button needs="failed.mark" onClick={mark("resolved")}>
            Mark as resolved
          </Button>
          <Button needs="failed.resubmit" onClick={once(() => onResubmit(true))}>
            Send again…
          </Button>
          <Button needs="failed.mark" onClick={mark("unresolved")}>
            Back to unresolved
          </Button>
        </div>
      </footer>
    );
  }
  return (
    <footer className="message-footer">
      <Button icon={Pencil} needs="failed.edit" onClick={onEdit}>
        Edit
      </Button>
      <Button tone="quiet" icon={Trash2} needs="failed.mark" onClick={mark("discarded")}>
        Discard
      </Button>
      <IconButton
        icon={CircleCheck}
        label="Mark as resolved"
        needs="failed.mark"
        onClick={mark("resolved")}
      />
      <span className="grow" />
      <div className="split-button">
        <Button tone="primary" icon={Send} needs="failed.resubmit" onClick={once(() => onResubmit(false))}>
          Resubmit
        </Button>
        <IconButton
          className="button primary square"
          icon={ChevronDown}
          label="Resubmit with options…"
          needs="failed.resubmit"
          onClick={() => onResubmit(true)}
        />
      </div>
    </footer>
  );
}

/** By the second click of a double click, the pane may show another message or another button. */
function once(act: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail <= 1) act();
  };
}
