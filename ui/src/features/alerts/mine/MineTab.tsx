import { Trash2, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { Alerts, MyAlerts, PrivateRuleView, RuleView } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { Switch } from "../../../components/Field";
import { count } from "../../../components/format";
import { ErrorState, LoadingState } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { showFiring, showForm } from "../desk";
import { SEVERITIES, SeverityBadge } from "../words";
import { dropPrivate, keepPrivate, subscribe, useMine } from "./mine";

export function MineTab({ target, alerts }: { target: Target; alerts: Alerts }): ReactElement {
  const { data: mine, error, retry } = useMine(target);
  if (!mine)
    return error ? (
      <ErrorState error={error} onRetry={retry} />
    ) : (
      <LoadingState>Reading your alerts</LoadingState>
    );
  const offered = alerts.rules.filter(
    ({ rule }) => rule.groups.length === 0 || rule.groups.includes(target.group),
  );

  return (
    <div className="alerts-mine">
      <div className="alerts-bar">
        <h2>Private rules</h2>
        <span className="muted truncate">Only you see them and their alerts, in {target.group}.</span>
      </div>
      <ul aria-label="Private rules">
        {mine.private_rules.map((view) => (
          <PrivateRule
            key={view.full_name}
            {...{ target, view }}
            firing={alerts.firing.filter(({ rule }) => rule === view.full_name).length}
          />
        ))}
      </ul>
      {mine.private_rules.length === 0 && (
        <p className="alerts-none">None yet. Make one to watch a figure without telling the whole team.</p>
      )}
      <div className="alerts-bar">
        <h2>Subscriptions</h2>
        <span className="muted truncate">
          Desktop is any window where you are signed in.{" "}
          {mine.email === null
            ? "For e-mail, ask an administrator to enter your address."
            : mine.channels.length > 1
              ? `E-mail goes to ${mine.email}.`
              : "For e-mail, the solution needs an e-mail channel."}
        </span>
      </div>
      <ul aria-label="Subscriptions">
        {offered.map((view) => (
          <Subscription key={view.rule.name} {...{ target, view, mine }} />
        ))}
      </ul>
      {offered.length === 0 && (
        <p className="alerts-none">The solution has no rule for {target.group} yet.</p>
      )}
    </div>
  );
}

function Words({ view }: { view: RuleView | PrivateRuleView }): ReactElement {
  return (
    <>
      <strong>{view.rule.name}</strong>
      <span className="alerts-facts">
        <span>{view.condition}</span>
        <span>{view.scope}</span>
        {!view.rule.enabled && <span>switched off</span>}
      </span>
    </>
  );
}

type PrivateProps = { target: Target; view: PrivateRuleView; firing: number };

function PrivateRule({ target, view, firing }: PrivateProps): ReactElement {
  const { rule, problems } = view;
  const { name, enabled, severity, notify } = rule;
  return (
    <li className="alerts-row private" data-idle={!enabled || undefined}>
      <Switch
        aria-label={`${name} is on`}
        on={enabled}
        onChange={(on) => keepPrivate(target, { ...rule, enabled: on }, name).catch(toastError)}
      />
      <button
        type="button"
        className="alerts-lead"
        title="Edit this rule"
        onClick={() => showForm(target, { kind: "alert", name, isPrivate: true })}
      >
        <Words view={view} />
        {problems[0] && (
          <span className="row text-warning">
            <TriangleAlert />
            {problems[0]}
          </span>
        )}
      </button>
      <SeverityBadge severity={severity} />
      <span className="row">
        <span className={notify.length > 0 ? "truncate" : "muted"}>
          {notify.join(", ") || "Only in Alerts"}
        </span>
        {firing > 0 && (
          <button
            type="button"
            className={`badge tone-${SEVERITIES[severity].tone}`}
            onClick={() => showFiring(target, name)}
          >
            {count(firing)} firing
          </button>
        )}
      </span>
      <IconButton
        icon={Trash2}
        label={`Remove ${name}`}
        onClick={() => dropPrivate(target, rule).catch(toastError)}
      />
    </li>
  );
}

function Subscription({
  target,
  view,
  mine,
}: {
  target: Target;
  view: RuleView;
  mine: MyAlerts;
}): ReactElement {
  const { name, severity } = view.rule;
  const chosen = mine.subscriptions.find(({ rule }) => rule === name)?.channels ?? [];
  const turn = (channel: string, on: boolean): Promise<void> =>
    subscribe(target, name, on ? [...chosen, channel] : chosen.filter((it) => it !== channel));
  return (
    <li className="alerts-row subscription" data-idle={!view.applies || undefined}>
      <div className="alerts-lead">
        <Words view={view} />
      </div>
      <SeverityBadge severity={severity} />
      <div className="alerts-ways">
        {mine.channels.map((channel) => (
          <label key={channel} className="row">
            <input
              type="checkbox"
              checked={chosen.includes(channel)}
              onChange={({ target: box }) => turn(channel, box.checked).catch(toastError)}
            />
            <span className="truncate">{channel}</span>
          </label>
        ))}
      </div>
    </li>
  );
}
