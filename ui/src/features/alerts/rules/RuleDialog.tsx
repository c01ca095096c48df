import { type ReactElement, useState } from "react";
import { useMeasures } from "../../../api/broker";
import { call, type Target } from "../../../api/client";
import type { AlertSeverity, Measure, MyAlerts, Source } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useMay } from "../../../api/rights";
import { FormDialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Field";
import type { RuleSeed } from "../../../components/jumps";
import { Segmented } from "../../../components/Segmented";
import { toast } from "../../../components/Toasts";
import { useSettledValue } from "../../../components/time";
import { DESKTOP, type Editor, hasErrors, notesOf, refusal, useSaving } from "../editing";
import { keepPrivate, useMine } from "../mine/mine";
import { measureOf, type Watched } from "../readings";
import { SEVERITIES, SOURCES } from "../words";
import { ConditionFields } from "./ConditionFields";
import { type Draft, draftOf, proposedName, sown, trialOf } from "./draft";
import { ScopeFields } from "./ScopeFields";
import { Ticks } from "./Ticks";
import { Trial } from "./Trial";
import "../forms.css";

type Props = {
  target: Target;
  editor: Editor;
  /** The rule to edit. Without it, the rule is new and starts from the seed. */
  name?: string;
  seed?: RuleSeed;
  /** Whether it is the user's own. A new one is so too when the user may not change the design. */
  isPrivate?: boolean;
  onClose: () => void;
};

export function RuleDialog(props: Props): ReactElement | null {
  const measures = useMeasures();
  const mine = useMine(props.target).data;
  const isReady = measures.length > 0 && (mine !== undefined || !props.isPrivate);
  return isReady ? <RuleForm {...props} measures={measures} mine={mine} /> : null;
}

function RuleForm(props: Props & { measures: Measure[]; mine: MyAlerts | undefined }): ReactElement {
  const { target, editor, seed = { source: "queue" }, measures, mine, onClose } = props;
  const { solution } = editor.design;
  const mayShare = useMay("design");
  const [isPrivate, setPrivate] = useState(props.isPrivate ?? (props.name === undefined && !mayShare));
  const rules = isPrivate ? (mine?.private_rules.map(({ rule }) => rule) ?? []) : solution.alerts;
  const { original, taken, save } = useSaving(editor, { kind: "alert", name: props.name }, rules);
  const channels = isPrivate
    ? (mine?.channels ?? [DESKTOP])
    : [DESKTOP, ...solution.channels.map((it) => it.name)];
  const offered = (source: Source): Measure[] => measures.filter((it) => it.source === source);
  const nearest = ({ source, metric }: Pick<RuleSeed, keyof Watched>): Measure =>
    (metric && measureOf(measures, { source, metric })) ?? (offered(source)[0] as Measure);

  const [draft, setDraft] = useState(() =>
    original ? draftOf(original, nearest(original).unit) : sown(seed, nearest(seed)),
  );
  const change = (part: Partial<Draft>): void => setDraft((old) => ({ ...old, ...part }));
  const measure = nearest(draft);
  const name = (draft.name ?? proposedName(draft, measure, taken)).trim();

  const request = { ...target, ...trialOf({ ...draft, metric: measure.metric }, name, measure.unit) };
  const settled = useSettledValue(request);
  const trial = useReading("alerts.try", settled, { every: 3000, keep: true });
  const problems = trial.data?.diagnostics ?? [];
  const isJudged = !trial.outdated && JSON.stringify(settled) === JSON.stringify(request);

  const isTaken = taken.includes(name);
  const lacking =
    draft.entity === "" && draft.source !== "exchange"
      ? `Name the ${draft.source} to see what the rule would do.`
      : measure.unit !== "flag" && request.threshold === undefined
        ? "Type a threshold to see what the rule would do."
        : undefined;
  const isUnsound = hasErrors(problems.filter(({ key }) => key !== "name"));

  function chooseSource(source: Source): void {
    const { name, lasting, severity, notify, groups, enabled } = draft;
    setDraft({ ...sown({ source }, nearest({ source })), name, lasting, severity, notify, groups, enabled });
  }

  async function submit(): Promise<unknown> {
    // The answer on screen may be to what was typed a moment ago.
    const { rule, diagnostics } = await call("alerts.try", request);
    if (hasErrors(diagnostics)) throw refusal(diagnostics);
    if (isPrivate)
      return keepPrivate(target, rule, original?.name).then(() =>
        toast(`Saved your private rule ${rule.name}`),
      );
    return save(rule.name, { type: "add_alert", rule }, { type: "set_alert", rule });
  }

  const choice = mine && mayShare && !original && (
    <label className="row">
      <input
        type="checkbox"
        checked={isPrivate}
        onChange={({ target }) => {
          setPrivate(target.checked);
          change({ notify: [DESKTOP], groups: [] });
        }}
      />
      Keep it private
    </label>
  );

  return (
    <FormDialog
      title={original ? `Edit ${original.name}` : isPrivate ? "New private rule" : "New alert rule"}
      description={isPrivate && `Only you see it and its alerts. It watches ${target.group}.`}
      needs={isPrivate ? null : "design"}
      aside={choice}
      action={original ? "Save" : "Add rule"}
      ready={!lacking && !isTaken && !(isJudged && hasErrors(problems))}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="alerts-form">
        <div className="stack">
          <Segmented label="Source" value={draft.source} options={SOURCE_OPTIONS} onChange={chooseSource} />
          <ScopeFields {...{ target, solution, draft, problems }} onChange={change} />
          <ConditionFields
            {...{ draft, measure, problems }}
            measures={offered(draft.source)}
            onChange={change}
          />
          <div className="alerts-fields">
            <TextField
              label="Name"
              value={draft.name ?? name}
              error={isTaken ? "Another rule has this name." : notesOf(problems, "name").error}
              onChange={(text) => change({ name: text })}
            />
            <div className="field">
              <span className="alerts-label">Severity</span>
              <Segmented
                label="Severity"
                value={draft.severity}
                options={SEVERITY_OPTIONS}
                onChange={(severity) => change({ severity })}
              />
            </div>
          </div>
          <Ticks
            label="Notify"
            names={channels}
            chosen={draft.notify}
            help={
              draft.notify.length === 0
                ? "With none, it shows only in Alerts."
                : "Once when it fires, and once when it recovers."
            }
            {...notesOf(problems, "notify")}
            onChange={(notify) => change({ notify })}
          />
          {!isPrivate && (solution.groups.length > 1 || Boolean(original?.groups.length)) && (
            <Ticks
              label="Only in these groups"
              names={solution.groups.map((it) => it.name)}
              chosen={draft.groups}
              help="With none ticked, it applies in every group."
              {...notesOf(problems, "groups")}
              onChange={(groups) => change({ groups })}
            />
          )}
        </div>
        <Trial
          {...{ measure, trial }}
          group={target.group}
          lacking={
            lacking ??
            (isUnsound ? (isJudged ? "Mend the rule to see what it would do." : "Trying it…") : undefined)
          }
        />
      </div>
    </FormDialog>
  );
}

const SOURCE_OPTIONS = Object.entries(SOURCES).map(([value, label]) => ({ value: value as Source, label }));
const SEVERITY_OPTIONS = Object.entries(SEVERITIES).map(([value, { label }]) => ({
  value: value as AlertSeverity,
  label,
}));
