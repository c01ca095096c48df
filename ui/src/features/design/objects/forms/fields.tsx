// The properties that the dialog for a new object and the panel of an existing one have in common.

import type { ReactElement } from "react";
import type { QueueKind } from "../../../../api/generated";
import { Field, type Notes, Select, SwitchField } from "../../../../components/Field";
import { Options } from "./Options";
import { useObjectForm } from "./readings";

type Props<T> = Notes & { value: T; onChange: (value: T) => void };

export function QueueTypeField({ value, onChange, ...notes }: Props<QueueKind | null>): ReactElement {
  return (
    <Field label="Queue type" anchor="type" help={QUEUE_TYPES[value ?? ""]} {...notes}>
      {(control) => (
        <Select
          {...control}
          value={value ?? ""}
          onChange={(type) => onChange(type === "" ? null : (type as QueueKind))}
        >
          {Object.keys(QUEUE_TYPES).map((type) => (
            <option key={type} value={type}>
              {type || "not stated"}
            </option>
          ))}
        </Select>
      )}
    </Field>
  );
}

const QUEUE_TYPES: Record<QueueKind | "", string> = {
  "": "The virtual host's default type, which is classic unless it was set.",
  classic: "Lives on one node.",
  quorum: "Replicated, so it survives the loss of a node.",
  stream: "A replicated log. Reading it takes nothing out.",
};

export function ExchangeTypeField({ value, onChange, ...notes }: Props<string>): ReactElement {
  const { exchange_types } = useObjectForm();
  return (
    <Field label="Exchange type" anchor="type" help={EXCHANGE_TYPES[value] ?? "A plugin's type."} {...notes}>
      {(control) => (
        <Select {...control} value={value} onChange={onChange}>
          <Options values={exchange_types} current={value} />
        </Select>
      )}
    </Field>
  );
}

const EXCHANGE_TYPES: Record<string, string> = {
  direct: "Routes to the bindings whose key is the message's.",
  topic: "Routes by patterns of the key, with * and #.",
  fanout: "Routes to every binding, whatever the key.",
  headers: "Routes by the message's headers.",
};

export function ApplyToField({ value, onChange, ...notes }: Props<string>): ReactElement {
  const { apply_to } = useObjectForm();
  return (
    <Field label="Applies to" anchor="apply_to" {...notes}>
      {(control) => (
        <Select {...control} value={value} onChange={onChange}>
          <Options values={apply_to} current={value} />
        </Select>
      )}
    </Field>
  );
}

export const PATTERN_HELP = "A regular expression. It applies to the names that this matches.";
export const PRIORITY_HELP = "Of the policies that match, only the highest applies. Default: 0.";

export type Flag = "durable" | "auto_delete" | "internal";

export function FlagField({
  flag,
  kind,
  value,
  ...rest
}: Props<boolean> & { flag: Flag; kind: "exchange" | "queue" }): ReactElement {
  const last = kind === "queue" ? "consumer" : "binding";
  const words = {
    durable: { label: "Durable", help: "Survives a restart of the broker." },
    auto_delete: { label: "Auto-delete", help: `The broker deletes it when its last ${last} goes.` },
    internal: { label: "Internal", help: "Only other exchanges can publish to it." },
  }[flag];
  return <SwitchField {...words} anchor={flag} on={value} {...rest} />;
}

/** Only a classic queue has a choice. A flag that a file set wrongly stays in sight, so that it can be mended. */
export function flagsOfQueue(queue: {
  type: QueueKind | null;
  durable: boolean;
  auto_delete: boolean;
}): Array<Exclude<Flag, "internal">> {
  const hasChoice = queue.type === null || queue.type === "classic" || !queue.durable || queue.auto_delete;
  return hasChoice ? ["durable", "auto_delete"] : [];
}

export const EXCHANGE_FLAGS: Flag[] = ["durable", "auto_delete", "internal"];
