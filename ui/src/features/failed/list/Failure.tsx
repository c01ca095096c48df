import type { ReactElement } from "react";
import { reasonText } from "../reasons";

type Props = { reason: string; error: string | null; preview?: string };

/** Why a message failed, in a line. An ordinary error speaks for itself; with none, the body tells rows apart. */
export function Failure({ reason, error, preview }: Props): ReactElement {
  if (error === null) {
    return (
      <span className="grow truncate">
        {reasonText(reason)} {preview && <span className="failed-preview mono muted">{preview}</span>}
      </span>
    );
  }
  const [first, ...causes] = error.split("\n");
  return (
    <span className="grow truncate" title={error}>
      {reason !== "error" && `${reasonText(reason)}: `}
      {first}
      <span className="muted">{causes.map((cause) => `: ${cause}`).join("")}</span>
    </span>
  );
}
