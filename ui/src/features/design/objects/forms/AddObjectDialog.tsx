import { type ReactElement, type ReactNode, useState } from "react";
import type { Edit, PlainBinding, PlainExchange, PlainPolicy, PlainQueue } from "../../../../api/generated";
import { FormDialog } from "../../../../components/Dialog";
import { FieldNotes, NumberField, TextField } from "../../../../components/Field";
import { useCheck } from "../../check";
import { useEditor } from "../../editor";
import { ArgumentRows } from "./ArgumentRows";
import { BindingDialog } from "./BindingDialog";
import {
  ApplyToField,
  EXCHANGE_FLAGS,
  ExchangeTypeField,
  FlagField,
  flagsOfQueue,
  PATTERN_HELP,
  PRIORITY_HELP,
  QueueTypeField,
} from "./fields";
import { keysOfQueue, useObjectForm } from "./readings";

export type ObjectKind = "exchange" | "queue" | "policy" | "binding";

type Closes = { onClose: () => void };
type Props = Closes & { kind: ObjectKind; preset?: Partial<PlainBinding> };

export function AddObjectDialog({ kind, preset, onClose }: Props): ReactElement {
  const { select } = useEditor();
  if (kind === "binding")
    return <BindingDialog preset={preset} onSaved={(name) => select({ kind, name })} onClose={onClose} />;
  const New = { exchange: NewExchange, queue: NewQueue, policy: NewPolicy }[kind];
  return <New onClose={onClose} />;
}

const COMMON = {
  name: "",
  description: null,
  durable: true,
  auto_delete: false,
  arguments: [],
  remove: false,
};

function NewExchange({ onClose }: Closes): ReactElement {
  const { exchange_keys } = useObjectForm();
  const [exchange, setExchange] = useState<PlainExchange>({ ...COMMON, type: "topic", internal: false });
  const set = (change: Partial<PlainExchange>): void => setExchange({ ...exchange, ...change });
  return (
    <NamedDialog
      kind="exchange"
      description="Senders publish to it, and its bindings say where each message goes."
      toEdit={(name) => ({ type: "add_exchange", exchange: { ...exchange, name } })}
      onClose={onClose}
    >
      <ExchangeTypeField value={exchange.type} onChange={(type) => set({ type })} />
      {EXCHANGE_FLAGS.map((flag) => (
        <FlagField
          key={flag}
          kind="exchange"
          flag={flag}
          value={exchange[flag]}
          onChange={(on) => set({ [flag]: on })}
        />
      ))}
      <div>
        <h3 className="arguments-title">Arguments</h3>
        <ArgumentRows
          label="Argument"
          rows={exchange.arguments}
          known={exchange_keys}
          onChange={(rows) => set({ arguments: rows })}
        />
      </div>
    </NamedDialog>
  );
}

function NewQueue({ onClose }: Closes): ReactElement {
  const form = useObjectForm();
  const [queue, setQueue] = useState<PlainQueue>({ ...COMMON, type: "quorum", was: null });
  const set = (change: Partial<PlainQueue>): void => setQueue({ ...queue, ...change });
  return (
    <NamedDialog
      kind="queue"
      description="It holds messages until a consumer takes them."
      toEdit={(name) => ({ type: "add_queue", queue: { ...queue, name } })}
      onClose={onClose}
    >
      <QueueTypeField value={queue.type} onChange={(type) => set({ type })} />
      {flagsOfQueue(queue).map((flag) => (
        <FlagField
          key={flag}
          kind="queue"
          flag={flag}
          value={queue[flag]}
          onChange={(on) => set({ [flag]: on })}
        />
      ))}
      <div>
        <h3 className="arguments-title">Arguments</h3>
        <ArgumentRows
          label="Argument"
          rows={queue.arguments}
          known={keysOfQueue(form, queue.type)}
          onChange={(rows) => set({ arguments: rows })}
        />
      </div>
    </NamedDialog>
  );
}

function NewPolicy({ onClose }: Closes): ReactElement {
  const { policy_keys } = useObjectForm();
  const [policy, setPolicy] = useState<PlainPolicy>({
    name: "",
    pattern: "",
    apply_to: "queues",
    priority: 0,
    definition: [],
    remove: false,
  });
  const set = (change: Partial<PlainPolicy>): void => setPolicy({ ...policy, ...change });
  return (
    <NamedDialog
      kind="policy"
      description="Settings for every name that matches a pattern. They can change without replacing a queue."
      isWhole={policy.pattern !== "" && policy.definition.length > 0}
      toEdit={(name) => ({ type: "add_policy", policy: { ...policy, name } })}
      onClose={onClose}
    >
      <TextField
        label="Pattern"
        className="input mono"
        placeholder="^orders\."
        help={PATTERN_HELP}
        value={policy.pattern}
        onChange={(pattern) => set({ pattern })}
      />
      <div className="field-pair">
        <ApplyToField value={policy.apply_to} onChange={(apply_to) => set({ apply_to })} />
        <NumberField
          label="Priority"
          help={PRIORITY_HELP}
          value={policy.priority}
          onChange={(priority) => set({ priority })}
        />
      </div>
      <div>
        <h3 className="arguments-title">Settings</h3>
        <ArgumentRows
          label="Setting"
          rows={policy.definition}
          known={policy_keys}
          onChange={(definition) => set({ definition })}
        />
        {policy.definition.length === 0 && <FieldNotes help="A policy needs at least one." />}
      </div>
    </NamedDialog>
  );
}

type NamedProps = Closes & {
  kind: Exclude<ObjectKind, "binding">;
  description: string;
  isWhole?: boolean;
  toEdit: (name: string) => Edit;
  children: ReactNode;
};

function NamedDialog({
  kind,
  description,
  isWhole = true,
  toEdit,
  onClose,
  children,
}: NamedProps): ReactElement {
  const { apply, select } = useEditor();
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const isReady = isWhole && name !== "";
  // Its hazards, such as having no binding, wait for its panel.
  const { error } = useCheck(isReady ? toEdit(name) : null);

  async function add(): Promise<void> {
    await apply(toEdit(name));
    select({ kind, name });
  }

  return (
    <FormDialog
      wide
      title={`New ${kind}`}
      description={description}
      action="Add"
      ready={isReady && !error}
      onSubmit={add}
      onClose={onClose}
      aside={error && <FieldNotes error={error} />}
    >
      <TextField
        label="Name"
        className="input mono"
        help="Exactly as it is to be on the broker."
        value={typed}
        onChange={setTyped}
      />
      {children}
    </FormDialog>
  );
}
