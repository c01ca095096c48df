import { KeyRound, Unplug } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { refreshBroker, useHealth, useStatus } from "../api/broker";
import { needsPassword, type Target } from "../api/client";
import type { ErrorCode, Health } from "../api/generated";
import { useMay } from "../api/rights";
import { Spinner } from "../components/Button";
import { countdown, FINDING_TITLES, foremost, nextTry } from "../components/findings";
import { count, counted, sentence } from "../components/format";
import { HEALTH } from "../components/HealthBadge";
import { useJumps } from "../components/jumps";
import { askPassword } from "../components/PasswordDialog";
import { useNow } from "../components/time";
import { ClusterState } from "./ClusterState";
import { DeployState } from "./DeployState";
import { showView } from "./workspace";

type Props = { target: Target; local: boolean; revision: number };

export function BrokerState({ target, local, revision }: Props): ReactElement {
  const { data: status, error: statusError } = useStatus(target);
  const { data: health, error: healthError } = useHealth(target);
  const { showHealth } = useJumps();
  // Health is read more often, so it is the first to know.
  const overdue = healthError?.code === "broker_unreachable" ? healthError : undefined;
  const error = health && !healthError ? health.offline?.error : (statusError ?? overdue);
  const mayEnter = useMay("group.password", target);
  const refusal = needsPassword(error) && mayEnter ? error?.message : undefined;

  useEffect(() => {
    if (refusal) askPassword(target, refusal);
  }, [target, refusal]);

  function remedy(): void {
    if (refusal) askPassword(target, refusal);
    else void refreshBroker();
    // Trying again cannot mend these, and the Deploy view says what can.
    if (error?.code === "vhost_missing" || error?.code === "tls") showView("deploy");
    else if (!refusal) showHealth();
  }

  if (error) {
    return (
      <button type="button" className="badge tone-bad" title={sentence(error)} onClick={remedy}>
        {refusal ? <KeyRound /> : <Unplug />}
        {TROUBLES[error.code] ?? "Offline"}
        {health?.offline && !TROUBLES[error.code] && <NextTry at={health.offline.retry_at} />}
      </button>
    );
  }
  if (!status) {
    return (
      <span className="broker-state" role="status">
        <Spinner />
        {local ? "Starting the local broker" : "Connecting"}
      </span>
    );
  }
  const glance = health && !healthError && <Glance health={health} onClick={() => showHealth()} />;
  if (status.in_memory) {
    return (
      <>
        {glance}
        <span
          className="broker-state"
          title="Its topics live in this process, and their messages end with it"
        >
          <span className="dot tone-good" />
          In memory · no broker
        </span>
      </>
    );
  }

  const { version, server, vhost, nodes_running: running, nodes_total: total } = status;
  return (
    <>
      {glance}
      <span className="broker-state truncate" title={`${server}, virtual host ${vhost}`}>
        <span className={`dot ${running === total ? "tone-good" : "tone-warning"}`} />
        <span className="truncate">
          RabbitMQ {version}
          {running !== null && total !== null && ` · ${running}/${counted(total, "node")}`}
        </span>
      </span>
      <ClusterState target={target} />
      <DeployState target={target} revision={revision} />
    </>
  );
}

function Glance({ health, onClick }: { health: Health; onClick: () => void }): ReactElement {
  const { word, tone, icon: Icon } = HEALTH[health.state];
  const first = foremost(health.findings);
  const more = health.finding_count > 1 ? `\nAnd ${count(health.finding_count - 1)} more.` : "";
  // Back-pressure and errors are named. Lesser findings are many, and would crowd the bar.
  const named =
    first && (first.flow || first.level === "error") ? [FINDING_TITLES[first.kind], countdown(first)] : [];
  const label = [word, ...named].filter(Boolean).join(" · ");
  return (
    <button
      type="button"
      className={`badge tone-${tone}`}
      aria-label={`Health: ${label}`}
      title={first ? `${first.text}.${more}` : "Nothing is wrong"}
      onClick={onClick}
    >
      <Icon />
      {label}
    </button>
  );
}

function NextTry({ at }: { at: number }): string {
  return ` · ${nextTry(at, useNow())}`;
}

const TROUBLES: Partial<Record<ErrorCode, string>> = {
  password_required: "Password needed",
  login_refused: "Login refused",
  vhost_missing: "No such virtual host",
  access_refused: "Access refused",
  management_unavailable: "No management API",
  tls: "TLS failed",
  local_node: "The local broker did not start",
};
