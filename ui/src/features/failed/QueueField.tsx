import type { ReactElement } from "react";
import { useQueues } from "../../api/broker";
import type { Target } from "../../api/client";
import { Field } from "../../components/Field";
import { Suggest } from "../../components/Suggest";

type Props = {
  target: Target;
  label: string;
  help?: string;
  value: string;
  onChange: (queue: string) => void;
};

export function QueueField({ target, label, help, ...input }: Props): ReactElement {
  const names = useQueues(target).data?.queues.map(({ name }) => name) ?? [];
  return (
    <Field label={label} help={help}>
      {(control) => <Suggest {...control} {...input} suggestions={names} />}
    </Field>
  );
}
