import { ScrollText } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { AuditAction, AuditEntry } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { count, moment } from "../../../components/format";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import type { Marking } from "./useMarking";

type Props = { target: Target; marking: Marking; onOpenMessage: (id: number) => void; onClose: () => void };

const PAGE = 100;
const UNDOABLE: AuditAction[] = ["discard", "resolve", "restore"];

export function AuditDialog({ target, marking, onOpenMessage, onClose }: Props): ReactElement {
  const [turns, setTurns] = useState<number[]>([]);
  const trail = useReading(
    "audit.list",
    { ...target, before: turns.at(-1), limit: PAGE + 1 },
    { every: 5000 },
  );
  const entries = trail.data?.entries.slice(0, PAGE);
  const oldest = trail.data?.entries[PAGE] && entries?.at(-1);

  function line({ id, at, author, action, detail, count: messages, message }: AuditEntry): ReactElement {
    return (
      <tr key={id}>
        <td className="muted">{moment(at)}</td>
        <td title={author}>{author}</td>
        <td className="failed-audit-action">{action}</td>
        <td className="numeric">{messages !== null && count(messages)}</td>
        <td className="failed-audit-detail">{detail}</td>
        <td className="numeric">
          {message !== null && (
            <Button className="button quiet small" onClick={() => onOpenMessage(message)}>
              Open
            </Button>
          )}
          {UNDOABLE.includes(action) && Boolean(messages) && (
            <Button
              className="button plain small"
              needs="failed.undo"
              disabled={marking.busy}
              onClick={() => marking.undo(id)}
            >
              Undo
            </Button>
          )}
        </td>
      </tr>
    );
  }

  function body(): ReactElement {
    if (!entries) {
      return trail.error ? (
        <ErrorState error={trail.error} onRetry={trail.retry} />
      ) : (
        <LoadingState>Reading the trail</LoadingState>
      );
    }
    if (entries.length === 0) return <EmptyState icon={ScrollText} title="Nothing has been done yet" />;
    return (
      <table className="failed-audit" aria-label="Audit trail">
        <thead>
          <tr>
            <th>When</th>
            <th>Who</th>
            <th>Action</th>
            <th className="numeric">Messages</th>
            <th>Detail</th>
            <th aria-label="Actions" />
          </tr>
        </thead>
        <tbody>{entries.map(line)}</tbody>
      </table>
    );
  }

  return (
    <Dialog
      broad
      title="Audit trail"
      description={`Who did what to the messages of ${target.group}.`}
      onClose={onClose}
    >
      {marking.status}
      <div className="dialog-body" key={turns.length}>
        {body()}
      </div>
      <footer>
        <div className="row grow">
          {turns.length > 0 && <Button onClick={() => setTurns(turns.slice(0, -1))}>Newer</Button>}
          {oldest && <Button onClick={() => setTurns([...turns, oldest.id])}>Older</Button>}
        </div>
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  );
}
