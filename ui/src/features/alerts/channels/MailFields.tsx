import type { ReactElement } from "react";
import type { Security } from "../../../api/generated";
import { Field, type Notes, Select, SwitchField, TextField } from "../../../components/Field";
import { notesOf } from "../editing";
import { type FormPart, SecretFields } from "./SecretFields";

type Typed = "host" | "port" | "username" | "ca" | "from" | "to";

export function MailFields(part: FormPart): ReactElement {
  const { draft, check, onChange } = part;
  const problems = check?.diagnostics ?? [];

  /** A field that is still empty is not yet wrong. */
  const bind = (field: Typed, key: string): Notes & { value: string; onChange: (text: string) => void } => ({
    ...(draft[field] === "" ? {} : notesOf(problems, key)),
    value: draft[field],
    onChange: (text) => onChange({ [field]: text }),
  });

  return (
    <>
      <TextField
        label="To"
        data-first
        placeholder="ops@example.com, oncall@example.com"
        {...bind("to", "to")}
      />
      <div className="alerts-fields smtp">
        <TextField label="SMTP host" placeholder="mail.example.com" {...bind("host", "smtp.host")} />
        <TextField label="Port" inputMode="numeric" placeholder="Usual" {...bind("port", "smtp.port")} />
        <Field label="Security" {...notesOf(problems, "smtp.security")}>
          {(control) => (
            <Select
              {...control}
              value={draft.security ?? ""}
              onChange={(word) => onChange({ security: (word as Security) || null })}
            >
              <option value="">Automatic</option>
              <option value="starttls">STARTTLS</option>
              <option value="tls">TLS</option>
              <option value="none">None</option>
            </Select>
          )}
        </Field>
      </div>
      <div className="alerts-fields">
        <TextField label="User" placeholder="None" {...bind("username", "smtp.username")} />
        <TextField label="From" placeholder="The user, if that is an address" {...bind("from", "from")} />
      </div>
      {draft.username.trim() !== "" && <SecretFields {...part} kind="password" label="Password" />}
      {draft.security !== "none" && (
        <TextField
          label="Authority file"
          placeholder="The system's authorities"
          help="The path of a PEM file, if the system does not trust the server's certificate."
          {...bind("ca", "smtp.ca")}
        />
      )}
      <SwitchField label="Send as HTML" on={draft.html} onChange={(html) => onChange({ html })} />
    </>
  );
}
