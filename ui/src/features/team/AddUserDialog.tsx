import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import type { Role } from "../../api/generated";
import { refresh } from "../../api/readings";
import { FormDialog } from "../../components/Dialog";
import { Field, Select, TextField } from "../../components/Field";
import { useNewPassword } from "./Passwords";
import { EVERY_ROLE, ROLE_WORDS } from "./roles";

type Props = { isFirst: boolean; onAdded: (name: string) => void; onClose: () => void };

export function AddUserDialog({ isFirst, onAdded, onClose }: Props): ReactElement {
  const [name, setName] = useState("");
  const [email, setEmail] = useState("");
  const [role, setRole] = useState<Role | "">(isFirst ? "administrator" : "");
  const password = useNewPassword(
    "Password",
    isFirst ? undefined : "At least 10 characters. Leave it empty for a program, which has only API tokens.",
  );

  async function add(): Promise<void> {
    const grants = role ? [{ solution: null, group: null, role }] : [];
    const user = await call("user.add", { name, email, grants, password: password.value || undefined });
    onAdded(user.name);
    void refresh("user.list");
  }

  return (
    <FormDialog
      title={isFirst ? "Add the first administrator" : "Add a user"}
      description={
        isFirst && "From then on a browser has to sign in: the address with a token no longer lets anyone in."
      }
      action="Add"
      ready={name.trim() !== "" && password.isConfirmed && (!isFirst || password.value !== "")}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField
        label="Name"
        help="It signs the audit trail, and cannot be changed."
        value={name}
        onChange={setName}
      />
      {password.fields}
      <TextField
        label="E-mail"
        help="Optional. For the alerts that they subscribe to."
        value={email}
        onChange={setEmail}
      />
      {!isFirst && (
        <Field
          label="Role everywhere"
          help={role ? ROLE_WORDS[role].help : "Roles in one solution or group are granted next."}
        >
          {(control) => (
            <Select {...control} value={role} onChange={(chosen) => setRole(chosen as Role | "")}>
              <option value="">None</option>
              {EVERY_ROLE.map((role) => (
                <option key={role} value={role}>
                  {ROLE_WORDS[role].label}
                </option>
              ))}
            </Select>
          )}
        </Field>
      )}
    </FormDialog>
  );
}
