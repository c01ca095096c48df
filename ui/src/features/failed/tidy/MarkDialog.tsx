import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import { useReading } from "../../../api/readings";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { count, counted } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { Conditions } from "../find/Conditions";
import { type Question, WORDS } from "./marks";

type Props = {
  target: Target;
  guard: string | null;
  question: Question;
  onConfirm: (question: Question, confirm: string | undefined) => undefined;
  onClose: () => void;
};

export function MarkDialog({ target, guard, question, onConfirm, onClose }: Props): ReactElement {
  const { selection, mark } = question;
  const filter = "all" in selection ? selection.all : undefined;
  // A list with no status counts messages of unknown outcome, and a selection of all leaves them out.
  const mayHide = filter !== undefined && filter.status === undefined;
  // No count is taken from the last time that the dialog was open.
  const [version] = useState(Date.now);
  const unknown = useReading(
    "failed.list",
    mayHide ? { ...target, ...filter, status: "unknown", limit: 1 } : null,
    { version },
  );
  const leftOut = unknown.data?.total ?? 0;
  const total = Math.max(0, question.total - leftOut);
  const { ask, about } = WORDS[mark];
  return (
    <ConfirmDialog
      title={ask(counted(total, "message"))}
      description={about}
      action={ask(count(total))}
      ready={total > 0 && (!mayHide || unknown.data !== undefined)}
      guard={guard}
      onConfirm={(confirm) => onConfirm({ ...question, total }, confirm)}
      onClose={onClose}
    >
      {filter && <Conditions filter={filter} />}
      {leftOut > 0 && <p>This leaves out {counted(leftOut, "message")} of unknown outcome.</p>}
      {unknown.error && <ErrorNotice error={unknown.error} />}
    </ConfirmDialog>
  );
}
