import { RotateCw } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { ConnectionRow, Endpoint } from "../../../api/generated";
import { Badge, type Tone } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { count, counted, moment, sentence } from "../../../components/format";
import { EventLine } from "./Events";
import { eventKey, useEndpoint } from "./endpoints";
import { RestartDialog } from "./RestartDialog";
import "./health.css";

type Props = { target: Target; guard: string | null; endpoint: Endpoint };

/** One endpoint's connections, and the events behind its counts. */
export function EndpointActivity({ target, guard, endpoint }: Props): ReactElement {
  const { data, error } = useEndpoint(target, endpoint);
  const [restarting, setRestarting] = useState(false);
  if (!data) return <p className="muted">{error ? sentence(error) : "Reading connections and events"}</p>;
  const { events } = data;
  const connections = error ? [] : data.connections;

  return (
    <div className="endpoint-activity">
      {/* The broker does not say who publishes to an exchange. */}
      <section className="endpoint-section" aria-label="Connections" hidden={endpoint.kind === "exchange"}>
        <header className="row">
          <h3 className="grow">
            Connections <span className="muted">{count(error ? null : connections.length)}</span>
          </h3>
          {(endpoint.kind === "party" || endpoint.kind === "queue") && connections.length > 0 && (
            <Button
              className="button plain small"
              needs="health.restart"
              icon={RotateCw}
              onClick={() => setRestarting(true)}
            >
              Restart…
            </Button>
          )}
        </header>
        {connections.length === 0 && (
          <p className="muted">
            {error
              ? "They cannot be read now."
              : endpoint.kind === "queue"
                ? "Nothing consumes it."
                : "Nothing is connected."}
          </p>
        )}
        <Few
          label="connections"
          className="endpoint-list"
          items={connections}
          text={({ party, client, host, name }) => [party, client, host, name].join(" ")}
        >
          {(connection) => <Connection key={connection.name} connection={connection} />}
        </Few>
      </section>
      <section className="endpoint-section" aria-label="Events">
        <h3>
          Events <span className="muted">{count(events.length)}</span>
        </h3>
        {events.length === 0 && <p className="muted">Nothing has gone wrong in the last day.</p>}
        <Few label="events" className="endpoint-list" items={events} text={({ text }) => text}>
          {(event) => (
            <li key={eventKey(event)}>
              <EventLine event={event} withAdvice={event.ended_at === null} />
            </li>
          )}
        </Few>
      </section>
      {restarting && (
        <RestartDialog {...{ target, guard, endpoint, connections }} onClose={() => setRestarting(false)} />
      )}
    </div>
  );
}

const STATES = new Map<string | null, { tone: Tone; word: string; about: string }>([
  ["flow", { tone: "warning", word: "Slowed", about: "It sends faster than the broker can take" }],
  ["blocking", { tone: "warning", word: "Blocking", about: "An alarm will block it when it sends" }],
  ["blocked", { tone: "bad", word: "Blocked", about: "An alarm has stopped it" }],
]);

function Connection({ connection }: { connection: ConnectionRow }): ReactElement {
  const { name, party, client, host, user, channels, queues, connected_at: since } = connection;
  const state = STATES.get(connection.state);
  const facts = [
    host,
    user,
    channels !== null && counted(channels, "channel"),
    since !== null && `since ${moment(since)}`,
  ];
  return (
    <li className="row" title={client ?? undefined}>
      <div className="grow">
        <strong>{party ?? client ?? "A client"}</strong> <span className="mono muted">{name}</span>
        {queues.length > 0 && (
          <p className="muted truncate" title={queues.join("\n")}>
            Consumes {queues.join(", ")}
          </p>
        )}
        <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {state && (
        <Badge tone={state.tone} title={state.about}>
          {state.word}
        </Badge>
      )}
    </li>
  );
}
