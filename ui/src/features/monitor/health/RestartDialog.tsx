import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { ClosedConnection, ConnectionRow, Endpoint } from "../../../api/generated";
import { refresh } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { Dialog } from "../../../components/Dialog";
import { count, counted, sentence, UNKNOWN } from "../../../components/format";

type Props = {
  target: Target;
  guard: string | null;
  endpoint: Endpoint;
  connections: ConnectionRow[];
  onClose: () => void;
};

export function RestartDialog({ target, guard, endpoint, connections, onClose }: Props): ReactElement {
  const [results, setResults] = useState<ClosedConnection[] | null>(null);
  // The confirmation closes itself when it is done as well as when it is cancelled.
  const isDone = useRef(false);

  async function restart(confirm: string | undefined): Promise<void> {
    setResults((await call("health.restart", { ...target, endpoint, confirm })).connections);
    isDone.current = true;
    void refresh("health.get", "health.endpoint");
  }

  if (results) return <Results results={results} onClose={onClose} />;
  return (
    <ConfirmDialog
      danger
      wide
      title={`Restart the connections of ${endpoint.name} in ${target.group}?`}
      description="The broker closes them. Messages in hand go back to their queue, and may be handled twice. A party connects again by itself; other clients may not."
      action={`Close ${counted(connections.length, "connection")}`}
      ready={connections.length > 0}
      guard={guard}
      onConfirm={restart}
      onClose={() => isDone.current || onClose()}
    >
      <ul className="tally restart-list">
        {connections.map((connection) => (
          <li key={connection.name}>
            <Who connection={connection} />
            <span className="muted">
              {connection.queues.length > 0 && `consumes ${counted(connection.queues.length, "queue")}`}
            </span>
          </li>
        ))}
      </ul>
    </ConfirmDialog>
  );
}

function Results({ results, onClose }: { results: ClosedConnection[]; onClose: () => void }): ReactElement {
  const closed = results.filter(({ error }) => error === null).length;
  const some = closed < results.length ? `${count(closed)} of ` : "";
  return (
    <Dialog
      wide
      title={`Closed ${some}${counted(results.length, "connection")}`}
      description={results.length === 0 ? "They had ended already." : undefined}
      onClose={onClose}
    >
      <div className="dialog-body" hidden={results.length === 0}>
        <ul className="tally restart-list">
          {results.map(({ connection, error }) => (
            <li key={connection.name}>
              <div>
                <Who connection={connection} />
                {error && <p className="text-bad">{sentence(error)}</p>}
              </div>
              <Badge tone={error ? "bad" : "good"} icon={error ? CircleAlert : CircleCheck}>
                {error ? "Still open" : "Closed"}
              </Badge>
            </li>
          ))}
        </ul>
      </div>
      <footer>
        <Button tone="primary" onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}

function Who({ connection: { party, client, host, name } }: { connection: ConnectionRow }): ReactElement {
  return (
    <div>
      <strong>{party ?? client ?? "A client"}</strong> on {host ?? UNKNOWN}
      <p className="mono muted">{name}</p>
    </div>
  );
}
