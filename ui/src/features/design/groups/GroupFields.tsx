import { ChevronRight } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { hasBroker } from "../../../api/broker";
import type { GroupSettings, QueueType } from "../../../api/generated";
import { BrokerFields, type SettingsProps } from "../../../components/BrokerFields";
import {
  Field,
  FieldNotes,
  type Notes,
  NumberField,
  Select,
  SwitchField,
  TextField,
} from "../../../components/Field";
import { Segmented } from "../../../components/Segmented";
import { TlsFields } from "./TlsFields";

type Place = "servers" | "local" | "none";

export function GroupFields({ settings, defaults, notes, onChange }: SettingsProps): ReactElement {
  const set = (change: Partial<GroupSettings>): void => onChange({ ...settings, ...change });
  const at = (key: string): Notes & { anchor: string } => ({ anchor: key, ...notes?.(key) });
  // A look at the other choice must not cost what was typed.
  const remote = useRef<Partial<GroupSettings>>({ servers: defaults.servers });

  const place: Place = settings.local ? "local" : hasBroker(settings) ? "servers" : "none";

  function moveTo(next: Place): void {
    const { servers, username, password_env, tls } = settings;
    if (place === "servers") remote.current = { servers, username, password_env, tls };
    set({
      local: next === "local",
      ...(next !== "servers"
        ? { servers: [], username: defaults.username, password_env: null, tls: null }
        : remote.current),
    });
  }

  return (
    <>
      <div className="stack" data-key="local">
        <Segmented<Place>
          label="Broker"
          value={place}
          options={[
            { value: "servers", label: "Your servers" },
            { value: "local", label: "Local broker" },
            { value: "none", label: "In memory" },
          ]}
          onChange={moveTo}
        />
      </div>
      {place === "none" ? (
        <div data-key="servers">
          <p className="muted">
            No broker: saving makes every topic a memory topic in this group. Messages stay inside Harebell,
            and end with it.
          </p>
          <FieldNotes {...notes?.("servers")} />
        </div>
      ) : place === "local" ? (
        <>
          <p className="muted">A private RabbitMQ that Harebell starts on this computer when it is needed.</p>
          <TextField
            label="Virtual host"
            required
            {...at("vhost")}
            value={settings.vhost}
            onChange={(vhost) => set({ vhost })}
          />
        </>
      ) : (
        <>
          <BrokerFields settings={settings} defaults={defaults} notes={notes} onChange={onChange} />
          <TextField
            label="Password variable"
            {...at("password_env")}
            help="The name of the environment variable that holds the password. Without one, the keychain is used."
            value={settings.password_env ?? ""}
            onChange={(text) => set({ password_env: text || null })}
          />
          <TlsFields tls={settings.tls} at={at} onChange={(tls) => set({ tls })} />
        </>
      )}
      <SwitchField
        label="Protected"
        {...at("protected")}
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
            {...at("prefix")}
            help={`The start of every name on the broker. Default: ${defaults.prefix}.`}
            value={settings.prefix}
            onChange={(prefix) => set({ prefix })}
          />
          <TextField
            label="Instance"
            {...at("instance")}
            help="Follows the prefix, so that copies can share a virtual host. Default: the solution's id."
            value={settings.instance ?? ""}
            onChange={(text) => set({ instance: text || null })}
          />
          <Field
            label="Dead-letter queue type"
            {...at("dead_letter_queue_type")}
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
          {(settings.dead_letter_queue_type === "quorum" ||
            settings.dead_letter_quorum_size !== defaults.dead_letter_quorum_size) && (
            <NumberField
              label="Dead-letter replicas"
              {...at("dead_letter_quorum_size")}
              help={`How many nodes hold each dead-letter queue. Default: ${defaults.dead_letter_quorum_size}.`}
              value={settings.dead_letter_quorum_size}
              onChange={(size) => set({ dead_letter_quorum_size: Math.max(0, size) })}
            />
          )}
          <NumberField
            label="Policy priority"
            {...at("policy_priority")}
            help={`Of the policies that match a queue, only the highest applies. Default: ${defaults.policy_priority}.`}
            value={settings.policy_priority}
            onChange={(policy_priority) => set({ policy_priority })}
          />
          <SwitchField
            label="Manifest"
            {...at("manifest")}
            help="Keeps the design on the broker for parties to read. Turn it off where there are no streams."
            on={settings.manifest}
            onChange={(manifest) => set({ manifest })}
          />
        </div>
      </details>
    </>
  );
}
