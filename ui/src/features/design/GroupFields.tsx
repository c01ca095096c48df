import { ChevronRight, Lock } from "lucide-react";
import type { ReactElement } from "react";
import type { GroupSettings, QueueType } from "../../api/generated";
import { BrokerFields } from "../../components/BrokerFields";
import { Field, Select, SwitchField, TextField } from "../../components/Field";
import { Segmented } from "../../components/Segmented";

type Props = {
  settings: GroupSettings;
  defaults: GroupSettings;
  onChange: (settings: GroupSettings) => void;
};

/** Every setting of a group but TLS, which passes through as it is. */
export function GroupFields({ settings, defaults, onChange }: Props): ReactElement {
  const set = (change: Partial<GroupSettings>): void => onChange({ ...settings, ...change });

  return (
    <>
      <Segmented
        label="Broker"
        value={settings.local ? "local" : "servers"}
        options={[
          { value: "servers", label: "Your servers" },
          { value: "local", label: "Local broker" },
        ]}
        onChange={(kind) =>
          set(kind === "local" ? { local: true, servers: [] } : { local: false, servers: defaults.servers })
        }
      />
      {settings.local ? (
        <p className="muted">A private RabbitMQ that Harebell starts on this computer when it is needed.</p>
      ) : (
        <>
          <BrokerFields settings={settings} defaults={defaults} onChange={onChange} />
          <TextField
            label="Password variable"
            help="The environment variable that holds the password. Without one, the keychain is used."
            value={settings.password_env ?? ""}
            onChange={(text) => set({ password_env: text || null })}
          />
        </>
      )}
      {settings.tls && (
        <p className="row muted">
          <Lock /> Connects over TLS, as the solution file sets it.
        </p>
      )}
      <SwitchField
        label="Protected"
        help="Deploying, purging and resubmitting in bulk need the group's name typed."
        on={settings.protected}
        onChange={(on) => set({ protected: on })}
      />
      <details className="disclosure">
        <summary>
          <ChevronRight /> Names, dead letters and policies
        </summary>
        <div className="stack">
          <TextField
            label="Prefix"
            help={`The start of every name on the broker. Default: ${defaults.prefix}.`}
            value={settings.prefix}
            onChange={(prefix) => set({ prefix })}
          />
          <TextField
            label="Instance"
            help="Follows the prefix, so that copies can share a virtual host. Default: the solution's id."
            value={settings.instance ?? ""}
            onChange={(text) => set({ instance: text || null })}
          />
          <Field
            label="Dead-letter queue type"
            help={`Quorum survives the loss of a node. Default: ${defaults.dead_letter_queue_type}.`}
          >
            {(control) => (
              <Select
                {...control}
                value={settings.dead_letter_queue_type}
                onChange={(type) => set({ dead_letter_queue_type: type as QueueType })}
              >
                <option>classic</option>
                <option>quorum</option>
              </Select>
            )}
          </Field>
          {settings.dead_letter_queue_type === "quorum" && (
            <TextField
              label="Dead-letter replicas"
              type="number"
              required
              help={`How many nodes hold each dead-letter queue. Default: ${defaults.dead_letter_quorum_size}.`}
              defaultValue={settings.dead_letter_quorum_size}
              onChange={(text) => set({ dead_letter_quorum_size: Number(text) })}
            />
          )}
          <TextField
            label="Policy priority"
            type="number"
            required
            help={`Of the policies that match a queue, only the highest applies. Default: ${defaults.policy_priority}.`}
            defaultValue={settings.policy_priority}
            onChange={(text) => set({ policy_priority: Number(text) })}
          />
          <SwitchField
            label="Manifest"
            help="Keeps the design on the broker for parties to read. Turn it off where there are no streams."
            on={settings.manifest}
            onChange={(manifest) => set({ manifest })}
          />
        </div>
      </details>
    </>
  );
}
