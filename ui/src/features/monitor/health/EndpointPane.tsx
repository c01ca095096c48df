import { BellPlus, CircleAlert, Eraser, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { isStream, refreshBroker } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Endpoint, QueueRow } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { count, fullStop, rate, UNKNOWN } from "../../../components/format";
import { HealthBadge } from "../../../components/HealthBadge";
import { useJumps } from "../../../components/jumps";
import { Facts } from "../../../components/message/Facts";
import { Notice } from "../../../components/Notice";
import { ErrorState, LoadingState } from "../../../components/State";
import { PurgeDialog } from "../PurgeDialog";
import { failuresOf } from "../roles";
import { EndpointActivity } from "./EndpointActivity";
import { EndpointQueues } from "./EndpointQueues";
import { KINDS, seedOf, useEndpoint } from "./endpoints";

type Props = { target: Target; guard: string | null; endpoint: Endpoint; onEndpoint: (it: null) => void };

export function EndpointPane({ target, guard, endpoint, onEndpoint }: Props): ReactElement {
  const { data, error } = useEndpoint(target, endpoint);
  const { showFailed, makeAlert } = useJumps();
  const [purging, setPurging] = useState<QueueRow[] | null>(null);
  const { kind, name } = endpoint;
  const { word, icon: Icon } = KINDS[kind];

  function body(): ReactElement {
    if (!data) {
      return error ? (
        <ErrorState error={error} target={target} onRetry={refreshBroker} />
      ) : (
        <LoadingState>Reading {name}</LoadingState>
      );
    }
    const { health, queues } = data;
    // Failed messages and retries are purged one queue at a time, and never along with a backlog.
    const backlog = queues.filter((it) => (kind === "queue" ? it.name === name : it.purpose === "work"));
    const failures =
      kind === "party" ? { party: name } : kind === "queue" && backlog[0] && failuresOf(backlog[0]);
    return (
      <div className="endpoint-body">
        {error ? (
          <Notice tone="warning" title="Its state is not known">
            <p>{error.message}</p>
          </Notice>
        ) : (
          <p>{fullStop(health.reason)}</p>
        )}
        <div className="endpoint-actions">
          {(kind === "party" || queues.length > 0) && (
            <Button
              className="button plain small"
              icon={CircleAlert}
              onClick={() => showFailed(failures || undefined)}
            >
              Failed messages
            </Button>
          )}
          {!error && !backlog.every(isStream) && (
            <Button
              className="button plain small"
              needs="queues.purge"
              icon={Eraser}
              onClick={() => setPurging(backlog)}
            >
              Purge…
            </Button>
          )}
          <Button className="button plain small" icon={BellPlus} onClick={() => makeAlert(seedOf(endpoint))}>
            Make an alert…
          </Button>
        </div>
        <Facts
          facts={[
            ["Rate", rate(error ? null : health.rate)],
            ["Hosts", health.hosts.join(", ") || UNKNOWN],
            ["Errors", `${count(health.errors)} in the last day`],
            ["Warnings", `${count(health.warnings)} in the last day`],
          ]}
        />
        {!error && queues.length > 0 && (
          <EndpointQueues queues={queues} onPurge={(queue) => setPurging([queue])} />
        )}
        <EndpointActivity target={target} guard={guard} endpoint={endpoint} />
      </div>
    );
  }

  return (
    <aside className="endpoint-pane" aria-label="Endpoint">
      <header className="row">
        <Icon className="muted" role="img" aria-label={word} />
        <h2 className="truncate" title={name}>
          {name}
        </h2>
        {data && <HealthBadge state={error ? "unknown" : data.health.state} />}
        <span className="grow" />
        <IconButton icon={X} label="Close" onClick={() => onEndpoint(null)} />
      </header>
      {body()}
      {purging && (
        <PurgeDialog target={target} guard={guard} queues={purging} onClose={() => setPurging(null)} />
      )}
    </aside>
  );
}
