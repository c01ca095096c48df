import { CircleCheck, Pencil, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import type { FailedRow } from "../../../api/generated";
import { Badge } from "../../../components/Badge";

/** Says nothing of an unresolved message that is as it came. */
export function Status({ row: { status, edited } }: { row: FailedRow }): ReactElement {
  return (
    <>
      {edited && (
        <Badge tone="accent" icon={Pencil}>
          Edited
        </Badge>
      )}
      {status === "sending" && <Badge>Sending</Badge>}
      {status === "unknown" && <Badge tone="warning">Outcome unknown</Badge>}
      {status === "discarded" && <Badge icon={Trash2}>Discarded</Badge>}
      {status === "resolved" && (
        <Badge tone="good" icon={CircleCheck}>
          Resolved
        </Badge>
      )}
    </>
  );
}
