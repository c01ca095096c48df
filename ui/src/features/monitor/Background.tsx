// Whether the group is recorded and alerted on with nobody looking.

import { type ReactElement, useId } from "react";
import { useStatus } from "../../api/broker";
import { call, type Target } from "../../api/client";
import { remember, useReading } from "../../api/readings";
import { Switch } from "../../components/Field";
import { Notice } from "../../components/Notice";
import { toastError } from "../../components/Toasts";

function useIsOn(target: Target): boolean | undefined {
  // The first look at a group switches it on, and an answer from before that would be a false alarm.
  const status = useStatus(target);
  return useReading("monitor.state", status.data || status.error ? target : null, { every: 5000 }).data?.on;
}

export function BackgroundSwitch({ target }: { target: Target }): ReactElement | undefined {
  const id = useId();
  const isOn = useIsOn(target);
  if (isOn === undefined) return undefined;

  function turn(on: boolean): void {
    call("monitor.switch", { ...target, on }).then(
      (answer) => remember("monitor.state", target, answer),
      toastError,
    );
  }

  return (
    <span
      className="row background-switch"
      title="Records history and evaluates alert rules, also while no view shows this group"
    >
      <label htmlFor={id}>Background monitoring</label>
      <Switch id={id} needs="monitor.switch" on={isOn} onChange={turn} />
    </span>
  );
}

export function BackgroundNotice({ target }: { target: Target }): ReactElement | undefined {
  if (useIsOn(target) !== false) return undefined;
  return (
    <Notice
      tone="warning"
      title={`Background monitoring is off for ${target.group}`}
      actions={<BackgroundSwitch target={target} />}
    >
      <p>No history is recorded, and no alert can fire.</p>
    </Notice>
  );
}
