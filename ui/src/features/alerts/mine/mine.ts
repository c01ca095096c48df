// A user's subscriptions and private rules. They belong to one group, and are no part of the design.

import { call, type Target } from "../../../api/client";
import type { AlertRule, MyAlerts } from "../../../api/generated";
import { type Reading, remember, useReading } from "../../../api/readings";
import { useIsUser } from "../../../api/rights";
import { toast, toastError } from "../../../components/Toasts";
import { refreshAlerts } from "../readings";

/** The owner of a database has none, and is not asked. */
export function useMine(target: Target): Reading<MyAlerts> {
  return useReading("alerts.mine", useIsUser() ? target : null, { every: 10_000 });
}

export async function subscribe(target: Target, rule: string, channels: string[]): Promise<void> {
  remember("alerts.mine", target, await call("alerts.subscribe", { ...target, rule, channels }));
}

/** `was` is the rule that it replaces. */
export async function keepPrivate(target: Target, rule: AlertRule, was?: string): Promise<void> {
  remember("alerts.mine", target, await call("alerts.keep_private", { ...target, rule, was }));
  void refreshAlerts();
}

export async function dropPrivate(target: Target, rule: AlertRule): Promise<void> {
  remember("alerts.mine", target, await call("alerts.drop_private", { ...target, name: rule.name }));
  const close = toast(`Removed ${rule.name}`, () => {
    close();
    keepPrivate(target, rule).catch(toastError);
  });
}
