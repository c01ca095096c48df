import type { ReactElement } from "react";
import { isStream, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import { Field } from "../../../components/Field";
import { Suggest } from "../../../components/Suggest";

type Props = {
  target: Target;
  label: string;
  help?: string;
  error?: string;
  warning?: string;
  autoFocus?: boolean;
  value: string;
  onChange: (queue: string) => void;
};

export function QueueField({ target, label, help, error, warning, ...input }: Props): ReactElement {
  const names =
    useQueues(target)
      .data?.queues.filter(isUsable)
      .map(({ name }) => name) ?? [];
  return (
    <Field {...{ label, help, error, warning }}>
      {(control) => <Suggest {...control} {...input} suggestions={names} />}
    </Field>
  );
}

/** Nothing can be taken out of a stream, and a holding queue is a deployment's to fill and empty. */
function isUsable(queue: QueueRow): boolean {
  return !isStream(queue) && queue.owner?.role !== "holding";
}
