import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import { refresh } from "../../api/readings";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { toast } from "../../components/Toasts";

type NewPassword = { value: string; isConfirmed: boolean; fields: ReactElement };

/** It is typed twice, as it cannot be read. */
export function useNewPassword(label: string, help = "At least 10 characters."): NewPassword {
  const [value, setValue] = useState("");
  const [again, setAgain] = useState("");
  const secret = { type: "password", autoComplete: "new-password" };
  const fields = (
    <>
      <TextField {...secret} label={label} help={help} value={value} onChange={setValue} />
      <TextField
        {...secret}
        label={`${label} again`}
        error={value.startsWith(again) ? undefined : "The two differ."}
        value={again}
        onChange={setAgain}
      />
    </>
  );
  return { value, isConfirmed: value === again, fields };
}

export function ChangePasswordDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [current, setCurrent] = useState("");
  const next = useNewPassword("New password");

  async function change(): Promise<void> {
    await call("account.password", { current, new: next.value });
    toast("Changed your password");
  }

  return (
    <FormDialog
      title="Change your password"
      description="This ends your other sign-ins. Your API tokens stay."
      action="Change"
      ready={current !== "" && next.value !== "" && next.isConfirmed}
      onSubmit={change}
      onClose={onClose}
    >
      <TextField
        label="Current password"
        type="password"
        autoComplete="current-password"
        value={current}
        onChange={setCurrent}
      />
      {next.fields}
    </FormDialog>
  );
}

export function SetPasswordDialog({ name, onClose }: { name: string; onClose: () => void }): ReactElement {
  const next = useNewPassword("New password");

  async function set(): Promise<void> {
    await call("user.change", { name, password: next.value });
    await refresh("user.list", "token.list");
    toast(`Set the password of ${name}`);
  }

  return (
    <FormDialog
      title={`Set the password of ${name}`}
      description="This ends their sign-ins. Their API tokens stay."
      action="Set"
      ready={next.value !== "" && next.isConfirmed}
      onSubmit={set}
      onClose={onClose}
    >
      {next.fields}
    </FormDialog>
  );
}
