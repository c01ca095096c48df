import { BellOff } from "lucide-react";
import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { Snooze } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { plainName, Until } from "../words";
import { snooze } from "./attending";

export function Snoozes({ target, snoozes }: { target: Target; snoozes: Snooze[] }): ReactElement {
  return (
    <ul className="alerts-snoozes" aria-label="Snoozes">
      {snoozes.map(({ rule, entity, until, author }) => (
        <li key={JSON.stringify([rule, entity])} className="row">
          <BellOff className="muted" />
          <span className="truncate">
            <strong>{plainName(rule)}</strong> {entity && <span className="mono muted">{entity}</span>}
          </span>
          <span className="grow muted">
            is snoozed {entity === null && "altogether "}for <Until time={until} />, by {author}
          </span>
          <Button
            needs="alerts.snooze"
            className="button quiet small"
            onClick={() => snooze(target, [{ rule, entity: entity ?? undefined }])}
          >
            End snooze
          </Button>
        </li>
      ))}
    </ul>
  );
}
