// Acknowledging and snoozing.

import { call, type Target } from "../../../api/client";
import { counted } from "../../../components/format";
import { toast, toastError } from "../../../components/Toasts";
import { refreshAlerts } from "../readings";

/** With no entity, the whole rule. */
export type Snoozed = { rule: string; entity?: string };

export const SNOOZE_TIMES: Array<{ duration: string; label: string }> = [
  { duration: "15m", label: "15 minutes" },
  { duration: "1h", label: "1 hour" },
  { duration: "4h", label: "4 hours" },
  { duration: "1d", label: "1 day" },
  { duration: "7d", label: "1 week" },
];

/** With no ids, all that are firing. */
export function acknowledge(target: Target, ids?: number[]): Promise<void> {
  return attend(async () => {
    const { count } = await call("alerts.acknowledge", { ...target, ids });
    toast(`Acknowledged ${counted(count, "alert")}`);
  });
}

/** With no duration, the snoozes end. */
export function snooze(target: Target, all: Snoozed[], duration?: string): Promise<void> {
  return attend(async () => {
    for (const snoozed of all) await call("alerts.snooze", { ...target, ...snoozed, duration });
  });
}

async function attend(work: () => Promise<void>): Promise<void> {
  await work().catch(toastError);
  await refreshAlerts();
}
