import { SearchX, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { AlertRule, Alerts, RuleView, Solution } from "../../../api/generated";
import { Switch } from "../../../components/Field";
import { count } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { EmptyState } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { showFiring, showForm } from "../desk";
import { ElementMenu } from "../ElementMenu";
import type { Editor } from "../editing";
import { SEVERITIES, SeverityBadge } from "../words";
import { NoRules, ReadyMade } from "./ReadyMade";

type Props = { target: Target; editor: Editor; alerts: Alerts; search: string };

export function RulesTab({ target, editor, alerts, search }: Props): ReactElement {
  if (alerts.rules.length === 0) return <NoRules target={target} editor={editor} />;
  const words = search.toLowerCase().split(" ");
  const shown = alerts.rules.filter(({ rule, scope, condition }) => {
    const text = [rule.name, scope, condition, rule.severity, ...rule.notify, ...rule.groups]
      .join(" ")
      .toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      {shown.length > 0 ? (
        <>
          <div className="alerts-row rule alerts-heads" aria-hidden>
            {["On", "Rule", "Severity", "Notifies", "Groups"].map((title) => (
              <span key={title}>{title}</span>
            ))}
          </div>
          <LongList label="Rules" items={shown} rowHeight={57}>
            {(view) => <RuleRow key={view.rule.name} {...{ target, editor, view }} />}
          </LongList>
        </>
      ) : (
        <EmptyState icon={SearchX} title="No rule matches" />
      )}
      <ReadyMade editor={editor} />
    </>
  );
}

function RuleRow({ target, editor, view }: { target: Target; editor: Editor; view: RuleView }): ReactElement {
  const { solution, diagnostics } = editor.design;
  // The list follows a save a moment later, and the switch must not save what it had before.
  const ruleIn = ({ alerts }: Solution): AlertRule =>
    alerts.find(({ name }) => name === view.rule.name) ?? view.rule;
  const rule = ruleIn(solution);
  const { name, enabled, severity, notify, groups } = rule;
  const element = { kind: "alert", name } as const;
  const problem = diagnostics.find((it) => it.element.kind === "alert" && it.element.name === name);
  const edit = (): void => showForm(target, element);
  const turn = (on: boolean): void =>
    void editor
      .apply((newest) => ({ type: "set_alert", rule: { ...ruleIn(newest), enabled: on } }))
      .catch(toastError);

  return (
    <div className="alerts-row rule" data-idle={!view.applies || undefined}>
      <Switch aria-label={`${name} is on`} needs="design" on={enabled} onChange={turn} />
      <button type="button" className="alerts-lead" title="Edit this rule" onClick={edit}>
        <strong>{name}</strong>
        <span className="alerts-facts">
          <span>{view.condition}</span>
          <span>{view.scope}</span>
        </span>
        {problem && (
          <span className="row text-warning">
            <TriangleAlert />
            {problem.message}
          </span>
        )}
      </button>
      <SeverityBadge severity={severity} />
      <Names names={notify} none="Nobody" />
      <Names names={groups} none="All groups" />
      <span className="row">
        {view.firing > 0 && (
          <button
            type="button"
            className={`badge tone-${SEVERITIES[severity].tone}`}
            onClick={() => showFiring(target, name)}
          >
            {count(view.firing)} firing
          </button>
        )}
      </span>
      <ElementMenu editor={editor} element={element} onEdit={edit} />
    </div>
  );
}

function Names({ names, none }: { names: string[]; none: string }): ReactElement {
  const text = names.join(", ");
  return (
    <span className={text ? "truncate" : "muted"} title={text}>
      {text || none}
    </span>
  );
}
