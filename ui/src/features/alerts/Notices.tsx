import type { ReactElement } from "react";
import { useAction } from "../../api/action";
import { refreshBroker, useStatus } from "../../api/broker";
import { call, type Target } from "../../api/client";
import type { Alerts } from "../../api/generated";
import { Button } from "../../components/Button";
import { Switch } from "../../components/Field";
import { counted, sentence } from "../../components/format";
import { Notice } from "../../components/Notice";
import { Remedy } from "../../components/State";
import { toastError } from "../../components/Toasts";
import { arrange, useDesk } from "./desk";
import { refreshAlerts } from "./readings";

type Props = { target: Target; alerts: Alerts };

/** What keeps alerts from being raised, or from reaching anyone. */
export function Notices({ target, alerts: { monitoring, undelivered, rules } }: Props): ReactElement {
  const { tab } = useDesk(target);
  const { busy, error, run } = useAction();
  const switchOn = (): void => void run(() => monitor(target, true));
  return (
    <>
      {!monitoring.on && (
        <Notice
          tone="warning"
          title={`Monitoring is off for ${target.group}`}
          actions={
            <span className="alerts-notice-switch">
              <Switch
                aria-label={`Monitor ${target.group}`}
                needs="monitor.switch"
                on={false}
                disabled={busy}
                onChange={switchOn}
              />
            </span>
          }
        >
          <p>{error ? sentence(error) : "No rule is evaluated, so nothing fires and nothing recovers."}</p>
        </Notice>
      )}
      {monitoring.on && rules.some(({ applies }) => applies) && (
        <Unwatched target={target} running={monitoring.running} />
      )}
      {undelivered > 0 && tab !== "channels" && (
        <Notice
          tone="bad"
          title={`${counted(undelivered, "notification has", "notifications have")} not arrived`}
          actions={<Button onClick={() => arrange(target, { tab: "channels" })}>Show deliveries</Button>}
        />
      )}
    </>
  );
}

function Unwatched({ target, running }: { target: Target; running: boolean }): ReactElement | null {
  const { error } = useStatus(target);
  const { tab } = useDesk(target);
  if (running) return null;
  if (error?.code === "password_required") {
    // The list of firing alerts asks for it itself.
    if (tab === "firing") return null;
    return (
      <Notice
        tone="warning"
        title={`No rule is evaluated until ${target.group} has its password`}
        actions={<Remedy error={error} target={target} onRetry={refreshBroker} />}
      />
    );
  }
  return (
    <Notice tone="neutral" title="Rules are not being evaluated at the moment">
      <p>That takes an open window or a running harebell serve, and may take some seconds to begin.</p>
    </Notice>
  );
}

export function MonitoringSwitch({ target, on }: { target: Target; on: boolean }): ReactElement {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the switch is a button
    <label
      className="row muted"
      title={`Whether rules are evaluated and history is recorded for ${target.group}`}
    >
      Monitoring
      <Switch needs="monitor.switch" on={on} onChange={(next) => monitor(target, next).catch(toastError)} />
    </label>
  );
}

async function monitor(target: Target, on: boolean): Promise<void> {
  await call("monitor.switch", { ...target, on });
  await refreshAlerts();
}
