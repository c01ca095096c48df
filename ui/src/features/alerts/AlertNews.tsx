import { useEffect, useEffectEvent, useRef } from "react";
import { onEvent, type Target, transport } from "../../api/client";
import type { Activation } from "../../api/generated";
import { count } from "../../components/format";
import { toastNews } from "../../components/Toasts";
import { useDesk } from "./desk";
import { DESKTOP } from "./editing";
import { useMine } from "./mine/mine";
import { refreshAlerts, useAlerts } from "./readings";
import { entityName, plainName, SEVERITIES } from "./words";

type Props = { target: Target; revision: number; isInAlerts: boolean; onShow: () => void };

/** Tells of each alert that starts to fire in the group, unless the list of them is in sight. */
export function AlertNews({ target, revision, isInAlerts, onShow }: Props): null {
  const { tab, search, form } = useDesk(target);
  const isListed = isInAlerts && tab === "firing" && search === "" && form === null;
  const firing = useAlerts(target, revision).data?.firing;
  const newest = useRef<number>(undefined);
  const closeToast = useRef<() => void>(undefined);

  const mine = useMine(target).data;

  /** In a browser, these come as a toast of their own. */
  const isTold = (name: string): boolean =>
    !transport.notifies &&
    Boolean(
      mine?.subscriptions.some(({ rule, channels }) => rule === name && channels.includes(DESKTOP)) ||
        mine?.private_rules.some(
          ({ full_name, rule }) => full_name === name && rule.notify.includes(DESKTOP),
        ),
    );

  const tell = useEffectEvent((all: Activation[]) => {
    // The list has the worst first.
    const started = all.filter(({ rule }) => !isTold(rule));
    const [worst] = started;
    if (!worst || isListed) return;
    const { label, tone, icon } = SEVERITIES[worst.severity];
    const more = started.length > 1 ? `, and ${count(started.length - 1)} more` : "";
    closeToast.current?.();
    closeToast.current = toastNews({
      title: `${label}: ${plainName(worst.rule)}${more}`,
      description: worst.cause ?? `${worst.condition}, on ${entityName(worst)}`,
      icon,
      tone,
      onShow,
    });
  });

  useEffect(() => {
    if (!firing) return;
    const known = newest.current;
    newest.current = Math.max(known ?? 0, ...firing.map(({ id }) => id));
    // What fired before the group was opened is no news: the badge tells of it.
    if (known !== undefined) tell(firing.filter((it) => it.id > known && it.snoozed_until === null));
  }, [firing]);

  useEffect(() => {
    if (isListed) closeToast.current?.();
  }, [isListed]);

  const { solution, group } = target;
  useEffect(() => {
    let isDue = false;
    const stopListening = onEvent((event) => {
      if (event.type !== "alerts_changed" || event.solution !== solution || event.group !== group || isDue)
        return;
      // Each attempt at a notification is announced, and many may come at once.
      isDue = true;
      setTimeout(() => {
        isDue = false;
        void refreshAlerts();
      }, 200);
    });
    return () => {
      stopListening();
      closeToast.current?.();
    };
  }, [solution, group]);

  return null;
}
