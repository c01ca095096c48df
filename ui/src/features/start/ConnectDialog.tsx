import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import type { GroupSettings } from "../../api/generated";
import { useReading } from "../../api/readings";
import { BrokerFields } from "../../components/BrokerFields";
import { FormDialog } from "../../components/Dialog";
import { SwitchField, TextField } from "../../components/Field";
import { ErrorNotice } from "../../components/Notice";
import type { WayProps } from "./StartDialog";

export function ConnectDialog({ onOpened, onClose }: WayProps): ReactElement {
  const { data: defaults, error } = useReading("group.defaults", {});
  const [name, setName] = useState("");
  const [group, setGroup] = useState("Main");
  const [password, setPassword] = useState("");
  const [changed, setSettings] = useState<GroupSettings>();
  const settings = changed ?? defaults;

  async function connect(): Promise<void> {
    if (!settings) return;
    const request = { name: name.trim(), group: group.trim(), settings, password: password || undefined };
    const { solution } = await call("solution.connect", request);
    await onOpened({ solution: solution.id, view: "design" });
  }

  return (
    <FormDialog
      wide
      title="Connect to a broker"
      description="The broker needs its management plugin. Nothing on it is changed."
      action="Connect"
      ready={settings !== undefined}
      onSubmit={connect}
      onClose={onClose}
    >
      <div className="field-pair">
        <TextField
          label="Solution name"
          required
          help="What you call this system."
          value={name}
          onChange={setName}
        />
        <TextField
          label="Group name"
          required
          help="The environment, such as Staging."
          value={group}
          onChange={setGroup}
        />
      </div>
      {error && <ErrorNotice error={error} />}
      {settings && defaults && (
        <>
          <BrokerFields settings={settings} defaults={defaults} onChange={setSettings} />
          <TextField
            label="Password"
            type="password"
            help="Kept in the system keychain, never in the solution."
            value={password}
            onChange={setPassword}
          />
          <SwitchField
            label="Protected"
            help="Deploying, purging and resubmitting in bulk need the group's name typed."
            on={settings.protected}
            onChange={(on) => setSettings({ ...settings, protected: on })}
          />
        </>
      )}
    </FormDialog>
  );
}
