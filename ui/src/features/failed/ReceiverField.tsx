import type { ReactElement } from "react";
import { useQueues } from "../../api/broker";
import type { Target } from "../../api/client";
import type { FailedRow } from "../../api/generated";
import { Field, Select } from "../../components/Field";
import { count, sentence } from "../../components/format";

type Props = { target: Target; rows: FailedRow[]; value: string; onChange: (queue: string) => void };

/** Chooses among the party queues of the messages' topic. */
export function ReceiverField({ target, rows, value, onChange }: Props): ReactElement {
  const { data, error } = useQueues(target);
  const queues = data?.queues.filter(
    ({ owner }) =>
      owner?.role === "party" && rows.every((row) => `${row.routing_key}.`.startsWith(`${owner.topic}.`)),
  );
  const none =
    "No party has a queue for all of this. Resubmit one topic at a time, to a party that is deployed.";
  return (
    <Field
      label="Party that should get it"
      help={value || undefined}
      error={error ? sentence(error) : queues?.length === 0 ? none : undefined}
    >
      {(control) => (
        <Select {...control} value={value} onChange={onChange}>
          <option value="">Choose a party</option>
          {queues?.map(({ name, owner, ready }) => (
            <option key={name} value={name}>
              {owner?.party} ({count(ready)} waiting)
            </option>
          ))}
        </Select>
      )}
    </Field>
  );
}
