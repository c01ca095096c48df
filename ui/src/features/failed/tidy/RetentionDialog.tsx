import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { Expired, Retention } from "../../../api/generated";
import { remember, useReading } from "../../../api/readings";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { Input, Select } from "../../../components/Field";
import { count, counted } from "../../../components/format";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { toast } from "../../../components/Toasts";
import { useSettledValue } from "../../../components/time";
import { refreshFailed } from "../following";

type Props = { target: Target; guard: string | null; onClose: () => void };
type Status = keyof Expired;
/** Days as they are typed. Null keeps for good. */
type Draft = Record<Status, string | null>;

const STATUSES: Array<[Status, string]> = [
  ["resolved", "Resolved"],
  ["discarded", "Discarded"],
  ["unresolved", "Unresolved"],
];

export function RetentionDialog({ target, guard, onClose }: Props): ReactElement {
  const inForce = useReading("retention.get", target);
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const daysOf = (status: Status): string | null =>
    edits[status] !== undefined
      ? edits[status]
      : (inForce.data?.retention[`${status}_days`]?.toString() ?? null);
  const retention = inForce.data ? parse(daysOf) : null;

  const settled = useSettledValue(retention);
  const preview = useReading("retention.get", settled && { ...target, retention: settled });
  const due = JSON.stringify(settled) === JSON.stringify(retention) ? preview.data?.due : undefined;
  const total = due ? sum(due) : 0;
  const error = inForce.error ?? preview.error;

  async function save(confirm: string | undefined): Promise<void> {
    if (!retention) return;
    remember("retention.get", target, await call("retention.set", { ...target, confirm, retention }));
    const removed = total > 0 ? sum(await call("failed.tidy", target)) : 0;
    void refreshFailed();
    toast(removed > 0 ? `Removed ${counted(removed, "message")} for good` : "Saved the retention");
  }

  return (
    <ConfirmDialog
      wide
      title="Retention"
      description={`How long the messages of ${target.group} are kept. Those past their time are removed for good, every hour.`}
      action={total > 0 ? `Save and remove ${counted(total, "message")}` : "Save"}
      danger={total > 0}
      needs="retention.set"
      ready={due !== undefined}
      guard={guard}
      onConfirm={save}
      onClose={onClose}
    >
      {STATUSES.map(([status, label]) => {
        const days = daysOf(status);
        const set = (days: string | null): void => setEdits({ ...edits, [status]: days });
        const isBad = days !== null && !isDays(days);
        return (
          <div key={status} className="failed-retention">
            <strong>{label}</strong>
            <Select
              aria-label={label}
              value={days === null ? "keep" : "remove"}
              onChange={(choice) => set(choice === "keep" ? null : "30")}
            >
              <option value="keep">Keep for good</option>
              <option value="remove">Remove after</option>
            </Select>
            {days !== null && (
              <>
                <Input
                  aria-label={`Days for ${status}`}
                  aria-invalid={isBad}
                  inputMode="numeric"
                  value={days}
                  onChange={set}
                />
                <span>{days === "1" ? "day" : "days"}</span>
                <span className={isBad ? "text-bad" : "muted"}>
                  {isBad ? "Write a whole number." : `${count(due?.[status] ?? null)} due now`}
                </span>
              </>
            )}
          </div>
        );
      })}
      {daysOf("unresolved") !== null && (
        <Notice tone="warning" title="Unresolved messages may be the only copies">
          <p>They are removed that long after they were collected, whether or not anyone has seen them.</p>
        </Notice>
      )}
      {error && <ErrorNotice error={error} />}
    </ConfirmDialog>
  );
}

function isDays(text: string): boolean {
  return /^\d{1,5}$/.test(text);
}

function parse(daysOf: (status: Status) => string | null): Retention | null {
  if (!STATUSES.every(([status]) => isDays(daysOf(status) ?? "0"))) return null;
  const days = (status: Status): number | null => (daysOf(status) === null ? null : Number(daysOf(status)));
  return {
    resolved_days: days("resolved"),
    discarded_days: days("discarded"),
    unresolved_days: days("unresolved"),
  };
}

function sum({ resolved, discarded, unresolved }: Expired): number {
  return resolved + discarded + unresolved;
}
