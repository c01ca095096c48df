import { Download, Eye, Lock, TriangleAlert, X } from "lucide-react";
import type { ReactElement } from "react";
import type { SourceRow } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Button, IconButton } from "../../../components/Button";
import { Switch } from "../../../components/Field";
import { count, counted, sentence } from "../../../components/format";

type Props = {
  source: SourceRow;
  busy: boolean;
  onTurn: (on: boolean) => void;
  onCollect: () => void;
  onPeek: () => void;
  onForget: () => void;
};

export function Source({ source, busy, onTurn, onCollect, onPeek, onForget }: Props): ReactElement {
  const { queue, queue_type, messages, consumers, collecting, holder, error } = source;
  const isGone = queue_type === null;
  const isTaken = isGone || holder !== null;
  return (
    <li className="source" aria-label={queue}>
      <Switch
        aria-label={`Keep collecting from ${queue}`}
        needs="failed.collecting"
        on={collecting}
        onChange={onTurn}
      />
      <div className="grow">
        <div className="row">
          <span className="mono truncate" title={queue}>
            {queue}
          </span>
          {isGone ? (
            <Badge tone="warning">Not on the broker</Badge>
          ) : (
            queue_type !== "classic" && <Badge>{queue_type}</Badge>
          )}
          {Boolean(consumers) && (
            <Badge tone="warning" icon={TriangleAlert} title="Collecting takes messages away from them.">
              {counted(consumers ?? 0, "other consumer")}
            </Badge>
          )}
        </div>
        <div className="source-facts">
          {about(source) && <p className="muted">{about(source)}</p>}
          {holder && (
            <p className={holder.is_here ? "source-holder muted" : "source-holder text-warning"}>
              <Lock />
              Collected by {holder.holder}, into {holder.is_here ? "this" : "another"} database
            </p>
          )}
        </div>
        {error && <p className="text-bad">{sentence(error)}</p>}
      </div>
      <span className={messages ? "source-depth" : "source-depth muted"}>
        {count(messages)} <span className="muted">waiting</span>
      </span>
      <Button tone="quiet" needs="failed.peek" icon={Eye} disabled={isTaken} onClick={onPeek}>
        Peek
      </Button>
      <Button needs="failed.collect" icon={Download} disabled={busy || isTaken} onClick={onCollect}>
        Collect
      </Button>
      <span className="source-forget">
        {source.kind === "picked" && (
          <IconButton
            needs="failed.collecting"
            icon={X}
            label={`Take ${queue} off this list`}
            onClick={onForget}
          />
        )}
      </span>
    </li>
  );
}

function about({ why, owner }: SourceRow): string | null {
  if (why !== null || owner === null) return why;
  if (owner.role === "undelivered") return `Messages of ${owner.topic} that reached nobody`;
  return owner.role === "dead_letters"
    ? `Failures of ${owner.party ?? "all parties"} on ${owner.topic}`
    : null;
}
