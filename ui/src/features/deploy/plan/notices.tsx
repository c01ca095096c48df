// What has to be known about a plan before its steps are read.

import { type ReactElement, useState } from "react";
import { needsPassword, type Target } from "../../../api/client";
import type { ApiError, PlanView } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { count, counted, fullStop, sentence } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { Remedy } from "../../../components/State";
import type { StepFilter } from "../steps/filter";
import { applicable, messagesIn, objects } from "../steps/tally";

type RefusalProps = { error: ApiError; target: Target; onDismiss: () => void };

export function Refusal({ error, target, onDismiss }: RefusalProps): ReactElement {
  const dismiss = <Button onClick={onDismiss}>Dismiss</Button>;
  if (error.code === "stale_plan") {
    return (
      <Notice tone="warning" title="Nothing was deployed, because the plan was out of date" actions={dismiss}>
        <p>{fullStop(error.message)} Below is the new plan, with any new steps marked.</p>
      </Notice>
    );
  }
  const remedy = needsPassword(error) && <Remedy error={error} target={target} onRetry={onDismiss} />;
  // These can also come after the last step, or from losing touch with the engine half-way.
  const isUncertain = error.code === "internal" || error.code === "storage";
  return (
    <Notice
      tone="bad"
      title={isUncertain ? "The deployment gave no result. Look in History." : "Nothing was deployed"}
      actions={
        <>
          {remedy}
          {dismiss}
        </>
      }
    >
      <p>{sentence(error)}</p>
    </Notice>
  );
}

const FIRST_WARNINGS = 2;

export function Warnings({ warnings }: { warnings: string[] }): ReactElement | undefined {
  const [all, setAll] = useState(false);
  const [first] = warnings;
  if (first === undefined) return undefined;
  if (warnings.length === 1) return <Notice tone="warning" title={first} />;
  const toggle = warnings.length > FIRST_WARNINGS && (
    <Button onClick={() => setAll(!all)}>{all ? "Show fewer" : `Show all ${count(warnings.length)}`}</Button>
  );
  return (
    <Notice tone="warning" title={counted(warnings.length, "warning")} actions={toggle}>
      {[...new Set(all ? warnings : warnings.slice(0, FIRST_WARNINGS))].map((warning) => (
        <p key={warning}>{fullStop(warning)}</p>
      ))}
    </Notice>
  );
}

type DriftProps = { plan: PlanView; filter: StepFilter; onFilter: (filter: StepFilter) => void };

export function DriftNotice({ plan, filter, onFilter }: DriftProps): ReactElement | undefined {
  const drift = plan.steps.filter((step) => step.drift);
  if (drift.length === 0) return undefined;
  const narrow = filter.lens !== "drift" && (
    <Button onClick={() => onFilter({ lens: "drift", search: "" })}>Show only drift</Button>
  );
  return (
    <Notice tone="warning" title={`Drift: ${objects(drift)} changed on the broker`} actions={narrow}>
      <p>
        {applicable(drift).length > 0
          ? "Deploying undoes that, and nothing else will. To keep such a change, make it in the design."
          : "Deploying cannot undo that yet. Each step says why."}
      </p>
    </Notice>
  );
}

type CollectingProps = { plan: PlanView; on: boolean; onChange: (on: boolean) => void };

export function Collecting({ plan, on, onChange }: CollectingProps): ReactElement {
  if (on) {
    const removals = applicable(plan.steps).filter((it) => it.kind === "queue" && it.action === "remove");
    return (
      <Notice
        tone="warning"
        title={`This plan moves ${messagesIn(removals)} to Failed messages, and removes ${counted(removals.length, "queue")}`}
        actions={<Button onClick={() => onChange(false)}>Keep the queues</Button>}
      >
        <p>The messages leave the broker for Harebell's database, where they can be read and resubmitted.</p>
      </Notice>
    );
  }
  const kept = plan.steps.filter((step) => step.can_collect);
  const [is, holds] = kept.length === 1 ? ["is", "it holds"] : ["are", "they hold"];
  return (
    <Notice
      tone="neutral"
      title={`${counted(kept.length, "queue")} ${is} kept, because ${holds} ${messagesIn(kept)}`}
      actions={<Button onClick={() => onChange(true)}>Move to Failed and remove…</Button>}
    >
      <p>The messages can be moved to Failed messages first. You see that plan before anything happens.</p>
    </Notice>
  );
}
