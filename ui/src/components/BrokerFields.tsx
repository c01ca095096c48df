import { Plus, X } from "lucide-react";
import type { ReactElement } from "react";
import type { GroupSettings, Server } from "../api/generated";
import { Button, IconButton } from "./Button";
import { FieldNotes, Input, type Notes, TextField } from "./Field";

export type SettingsProps = {
  settings: GroupSettings;
  defaults: GroupSettings;
  notes?: (key: string) => Notes;
  onChange: (settings: GroupSettings) => void;
};

/** Where a broker is, and who signs in to it. */
export function BrokerFields({ settings, defaults, notes, onChange }: SettingsProps): ReactElement {
  const { servers } = settings;
  const setServers = (next: Server[]): void => onChange({ ...settings, servers: next });
  const template = servers.at(-1) ?? defaults.servers[0];

  return (
    <>
      <fieldset className="servers" aria-label="Servers" data-key="servers">
        <div className="server server-heads" aria-hidden>
          <span>Host</span>
          <span>AMQP</span>
          <span>Management</span>
        </div>
        {servers.map((server, index) => {
          const set = (change: Partial<Server>): void =>
            setServers(servers.with(index, { ...server, ...change }));
          const which = index === 0 ? "" : ` ${index + 1}`;
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: a server has no identity but its place in the order
            <div className="server" key={index} data-key={`servers.${index}`}>
              <Input
                aria-label={`Host${which}`}
                required
                value={server.host}
                onChange={(host) => set({ host: host.trim() })}
              />
              <PortInput label={`AMQP port${which}`} port={server.port} onChange={(port) => set({ port })} />
              <PortInput
                label={`Management port${which}`}
                port={server.management_port}
                onChange={(management_port) => set({ management_port })}
              />
              {servers.length > 1 && (
                <IconButton
                  icon={X}
                  label={`Remove server ${index + 1}`}
                  onClick={() => setServers(servers.toSpliced(index, 1))}
                />
              )}
            </div>
          );
        })}
        <FieldNotes {...notes?.("servers")} />
        {template && (
          <Button
            tone="quiet"
            icon={Plus}
            onClick={() => setServers([...servers, { ...template, host: "" }])}
          >
            Add a server to fail over to
          </Button>
        )}
      </fieldset>
      <div className="field-pair">
        <TextField
          label="Virtual host"
          anchor="vhost"
          {...notes?.("vhost")}
          required
          value={settings.vhost}
          onChange={(vhost) => onChange({ ...settings, vhost })}
        />
        <TextField
          label="User name"
          anchor="username"
          {...notes?.("username")}
          required
          value={settings.username}
          onChange={(username) => onChange({ ...settings, username })}
        />
      </div>
    </>
  );
}

type PortProps = { label: string; port: number; onChange: (port: number) => void };

function PortInput({ label, port, onChange }: PortProps): ReactElement {
  return (
    <Input
      aria-label={label}
      type="number"
      required
      min={1}
      max={65535}
      value={port || ""}
      onChange={(text) => onChange(Number(text))}
    />
  );
}
