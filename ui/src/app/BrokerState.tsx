import { KeyRound, Unplug } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { refreshBroker, useStatus } from "../api/broker";
import { needsPassword, type Target } from "../api/client";
import type { ErrorCode } from "../api/generated";
import { Spinner } from "../components/Button";
import { counted, sentence } from "../components/format";
import { askPassword } from "../components/PasswordDialog";
import { DeployState } from "./DeployState";
import { showView } from "./workspace";

type Props = { target: Target; local: boolean; revision: number };

export function BrokerState({ target, local, revision }: Props): ReactElement {
  const { data: status, error } = useStatus(target);
  const refusal = needsPassword(error) ? error?.message : undefined;

  useEffect(() => {
    if (refusal) askPassword(target, refusal);
  }, [target, refusal]);

  function remedy(): void {
    if (refusal) askPassword(target, refusal);
    else void refreshBroker();
    // Trying again cannot mend these, and the Deploy view says what can.
    if (error?.code === "vhost_missing" || error?.code === "tls") showView("deploy");
  }

  if (error) {
    return (
      <button type="button" className="badge tone-bad" title={sentence(error)} onClick={remedy}>
        {refusal ? <KeyRound /> : <Unplug />}
        {TROUBLES[error.code] ?? "Offline"}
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
  if (status.in_memory) {
    return (
      <span className="broker-state" title="Its topics live in this process, and their messages end with it">
        <span className="dot tone-good" />
        In memory · no broker
      </span>
    );
  }

  const { version, server, vhost, nodes_running: running, nodes_total: total } = status;
  return (
    <>
      <span className="broker-state" title={`${server}, virtual host ${vhost}`}>
        <span className={`dot ${running === total ? "tone-good" : "tone-warning"}`} />
        RabbitMQ {version}
        {running !== null && total !== null && ` · ${running}/${counted(total, "node")}`}
      </span>
      <DeployState target={target} revision={revision} />
    </>
  );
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
