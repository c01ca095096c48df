import type { ReactElement } from "react";
import type { WebhookFormat } from "../../../api/generated";
import { Field, Select, SwitchField, TextField } from "../../../components/Field";
import { notesOf } from "../editing";
import { FORMATS, formatOf } from "./draft";
import { type FormPart, hasValue, SecretFields, UNCHANGED, VariableField } from "./SecretFields";

export function WebhookFields(part: FormPart): ReactElement {
  const { draft, check, onChange } = part;
  const { webhook, isSecret } = draft;
  const isKept = isSecret && hasValue({ ...part, kind: "webhook" });
  return (
    <>
      <TextField
        label="Address"
        data-first
        className="input mono"
        type={isSecret ? "password" : "text"}
        autoComplete={isSecret ? "new-password" : "off"}
        placeholder={isKept ? UNCHANGED : "https://"}
        {...(isSecret || webhook.value === "" ? {} : notesOf(check?.diagnostics ?? [], "webhook"))}
        value={webhook.value}
        onChange={(value) =>
          onChange({ webhook: { ...webhook, value }, format: formatOf(value) ?? draft.format })
        }
      />
      <SwitchField
        label="The address is a secret"
        help={
          isSecret
            ? "It is kept in the keychain, and the solution holds only the name of a variable."
            : "As it stands, it is saved in the solution, for all who can read that."
        }
        on={isSecret}
        onChange={(on) => onChange({ isSecret: on })}
      />
      <div className="alerts-fields">
        <Field label="Format" help={FORMATS[draft.format].help}>
          {(control) => (
            <Select
              {...control}
              value={draft.format}
              onChange={(format) => onChange({ format: format as WebhookFormat })}
            >
              {Object.entries(FORMATS).map(([format, { label }]) => (
                <option key={format} value={format}>
                  {label}
                </option>
              ))}
            </Select>
          )}
        </Field>
        {isSecret && <VariableField {...part} kind="webhook" />}
      </div>
      <SwitchField
        label="Send an Authorization header"
        on={draft.isAuthorized}
        onChange={(isAuthorized) => onChange({ isAuthorized })}
      />
      {draft.isAuthorized && (
        <SecretFields {...part} kind="authorization" label="Header value" example="Bearer …" />
      )}
    </>
  );
}
