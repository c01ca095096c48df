import { Bell, Plus, Sparkles } from "lucide-react";
import type { ReactElement } from "react";
import { useAction } from "../../../api/action";
import { useMeasures } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { AlertRule, Edit } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useMay } from "../../../api/rights";
import { Button } from "../../../components/Button";
import { fullStop } from "../../../components/format";
import { EmptyState } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { showForm } from "../desk";
import { type Editor, freeName } from "../editing";
import { measureOf } from "../readings";

type Offer = { missing: AlertRule[]; busy: boolean; add: (rules: AlertRule[]) => void };

/** The ready-made rules that the solution lacks, under whatever name. */
function useOffer({ design, apply }: Editor): Offer {
  const { alerts } = design.solution;
  const { busy, run } = useAction();
  const all = useReading("alerts.form", {}).data?.ready_made ?? [];
  const broad = alerts.filter((it) => it.topic === null && it.party === null && it.entity === null);
  const taken = alerts.map(({ name }) => name);
  return {
    missing: all.filter(
      (rule) => !broad.some((it) => it.source === rule.source && it.metric === rule.metric),
    ),
    busy,
    add(rules) {
      const edits = rules.map(
        (rule): Edit => ({ type: "add_alert", rule: { ...rule, name: freeName(rule.name, taken) } }),
      );
      const edit: Edit = edits.length === 1 && edits[0] ? edits[0] : { type: "batch", edits };
      void run(() => apply(edit, { announce: true }).catch(toastError));
    },
  };
}

export function NoRules({ target, editor }: { target: Target; editor: Editor }): ReactElement {
  const { missing, busy, add } = useOffer(editor);
  const isPrivate = !useMay("design");
  const actions = (
    <>
      <Button
        tone="primary"
        needs="design"
        icon={Sparkles}
        busy={busy}
        disabled={missing.length === 0}
        onClick={() => add(missing)}
      >
        Add the ready-made rules
      </Button>
      <Button onClick={() => showForm(target, { kind: "alert", isPrivate })}>Make a rule of your own</Button>
    </>
  );
  return (
    <EmptyState icon={Bell} tone="accent" title="No alert rules yet" actions={actions}>
      A rule watches a figure, and tells you when it goes wrong.
      {missing.length > 0 && ` Ready-made: ${missing.map(({ name }) => name.toLowerCase()).join(", ")}.`}
    </EmptyState>
  );
}

export function ReadyMade({ editor }: { editor: Editor }): ReactElement | null {
  const { missing, busy, add } = useOffer(editor);
  const measures = useMeasures();
  const mayAdd = useMay("design");
  if (missing.length === 0 || !mayAdd) return null;
  return (
    <section className="alerts-ready" aria-label="Ready-made rules">
      <h2>Ready-made</h2>
      {missing.map((rule) => (
        <Button
          key={rule.name}
          className="button plain small"
          icon={Plus}
          title={fullStop(measureOf(measures, rule)?.help ?? rule.name)}
          aria-label={`Add ${rule.name}`}
          disabled={busy}
          // The second click of a double click would land on the next rule.
          onClick={({ detail }) => detail < 2 && add([rule])}
        >
          {rule.name}
        </Button>
      ))}
      {missing.length > 1 && (
        <Button className="button quiet small" disabled={busy} onClick={() => add(missing)}>
          Add all
        </Button>
      )}
    </section>
  );
}
