import { Copy, type LucideIcon, Pencil, Repeat2, Signpost, StickyNote } from "lucide-react";
import type { ReactElement } from "react";
import type { FailedRow } from "../../../api/generated";
import { Badge } from "../../../components/Badge";

/** What sets a message apart from its neighbours. A state that needs a decision is spelt out. */
export function Marks({ row }: { row: FailedRow }): ReactElement {
  return (
    <>
      {row.edited && <Mark icon={Pencil} label="Edited" />}
      {row.note !== null && <Mark icon={StickyNote} label="Has a note" detail={row.note} />}
      {row.previous !== null && <Mark icon={Repeat2} label="Failed again after a resubmit" />}
      {row.possible_duplicate && <Mark icon={Copy} label="Possible duplicate" />}
      {row.origin_queue !== null && row.origin_note !== null && (
        <Mark icon={Signpost} label="Its queue is inferred" detail={row.origin_note} />
      )}
      {row.status === "sending" && <Badge>Sending</Badge>}
      {row.status === "unknown" && (
        <Badge tone="warning" title={row.resubmit_error ?? "A queue may have it already."}>
          Outcome unknown
        </Badge>
      )}
      {/* Not "not sent": one that was of unknown outcome keeps its error when it is put back. */}
      {row.status === "unresolved" && row.resubmit_error !== null && (
        <Badge tone="bad" title={row.resubmit_error}>
          Resubmit failed
        </Badge>
      )}
    </>
  );
}

function Mark({
  icon: Icon,
  label,
  detail,
}: {
  icon: LucideIcon;
  label: string;
  detail?: string;
}): ReactElement {
  return (
    <span
      className="failed-mark"
      role="img"
      aria-label={label}
      title={detail ? `${label}: ${detail}` : label}
    >
      <Icon />
    </span>
  );
}
