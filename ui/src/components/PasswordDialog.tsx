import { type ReactElement, useState } from "react";
import { create } from "zustand";
import { refreshBroker } from "../api/broker";
import { call, type Target } from "../api/client";
import { FormDialog } from "./Dialog";
import { TextField } from "./Field";
import { toast } from "./Toasts";

type Question = { target: Target; reason?: string };

const useQuestion = create<{ question?: Question }>(() => ({}));

export function askPassword(target: Target, reason?: string): void {
  useQuestion.setState({ question: { target, reason } });
}

/** Tries a password on the group's saved servers, and says where it is kept. */
export async function keepPassword(target: Target, password: string): Promise<void> {
  const { kept_in } = await call("group.password", { ...target, password });
  toast(
    kept_in === "keychain"
      ? "The password is saved in the system keychain"
      : "There is no keychain, so the password is kept until Harebell closes",
  );
  void refreshBroker();
}

/** Rendered once, and opened by `askPassword`. */
export function PasswordDialog(): ReactElement | undefined {
  const { question } = useQuestion();
  return question && <PasswordForm {...question} />;
}

function PasswordForm({ target, reason }: Question): ReactElement {
  const [password, setPassword] = useState("");

  return (
    <FormDialog
      title={`Password for ${target.group}`}
      description={reason}
      action="Sign in"
      ready={password !== ""}
      onSubmit={() => keepPassword(target, password)}
      onClose={() => useQuestion.setState({ question: undefined })}
    >
      <TextField
        label="Password"
        type="password"
        help="Tried on the broker, then kept in the system keychain. It is never part of the solution."
        value={password}
        onChange={setPassword}
      />
    </FormDialog>
  );
}
