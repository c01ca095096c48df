import { Check, History, Laptop, Server, ShieldAlert } from "lucide-react";
import type { ReactElement } from "react";
import { hasBroker, refreshBroker } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Group, Running } from "../../../api/generated";
import type { Reading } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { Spinner } from "../../../components/Button";
import { moment } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { Remedy } from "../../../components/State";
import { runningText } from "../running";

type Props = { group: Group; target: Target; reading: Reading<Running>; isCurrent?: boolean };

export function RunningCard({ group: { name, settings }, target, reading, isCurrent }: Props): ReactElement {
  const Icon = settings.protected ? ShieldAlert : settings.local ? Laptop : Server;
  const { data, error } = reading;
  return (
    <section className="group-card" aria-label={`What ${name} runs`}>
      <header className="row">
        <Icon />
        <h2 className="truncate">{name}</h2>
        {settings.protected && <Badge tone="warning">Protected</Badge>}
        <span className="grow" />
        {isCurrent && <span className="caption">Current group</span>}
      </header>
      {error ? (
        <>
          <ErrorNotice error={error} />
          <div className="row">
            <Remedy error={error} target={target} onRetry={refreshBroker} />
          </div>
        </>
      ) : data ? (
        <Runs running={data} hasBroker={hasBroker(settings)} />
      ) : (
        <p className="row muted" role="status">
          <Spinner /> Asking its broker
        </p>
      )}
    </section>
  );
}

function Runs({ running, hasBroker }: { running: Running; hasBroker: boolean }): ReactElement {
  const { deployed_at, author, is_newest } = running;
  return (
    <div>
      <p className="row">
        <strong className="group-revision">{runningText(running)}</strong>
        {deployed_at !== null && (
          <Badge tone={is_newest ? "good" : "neutral"} icon={is_newest ? Check : History}>
            {is_newest ? "The newest design" : "Not the newest design"}
          </Badge>
        )}
      </p>
      <p className="muted">
        {deployed_at === null
          ? "No deployment to it is known."
          : `${hasBroker ? "Deployed" : "In memory. Saved"} by ${author} on ${moment(deployed_at)}`}
      </p>
    </div>
  );
}
