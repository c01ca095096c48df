import type { ReactElement } from "react";
import type { ChannelCheck } from "../../../api/generated";
import { TextField } from "../../../components/Field";
import { notesOf } from "../editing";
import type { Draft, Made, SecretKind } from "./draft";

/** What each part of the channel's form is given. */
export type FormPart = {
  draft: Draft;
  made: Made;
  check: ChannelCheck | undefined;
  onChange: (change: Partial<Draft>) => void;
};

type Props = FormPart & { kind: SecretKind };

const VARIABLES: Record<SecretKind, { label: string; key: string }> = {
  webhook: { label: "Address variable", key: "webhook_env" },
  authorization: { label: "Authorization variable", key: "authorization_env" },
  secret: { label: "Secret variable", key: "secret_env" },
  password: { label: "Password variable", key: "smtp.password_env" },
};

export function hasValue({ made, check, kind }: Props): boolean {
  return check?.secrets.some(({ variable, known }) => known && variable === made.variables[kind]) ?? false;
}

export const UNCHANGED = "It has a value. Type to replace it";

/** A secret's value, and the variable that stands for it in the solution. */
export function SecretFields({
  label,
  example,
  ...props
}: Props & { label: string; example?: string }): ReactElement {
  const { draft, kind, onChange } = props;
  return (
    <div className="alerts-fields">
      <TextField
        label={label}
        type="password"
        autoComplete="new-password"
        placeholder={hasValue(props) ? UNCHANGED : example}
        help="Kept in the keychain, never in the solution."
        value={draft[kind].value}
        onChange={(value) => onChange({ [kind]: { ...draft[kind], value } })}
      />
      <VariableField {...props} />
    </div>
  );
}

export function VariableField({ draft, made, check, kind, onChange }: Props): ReactElement {
  const { label, key } = VARIABLES[kind];
  return (
    <TextField
      label={label}
      className="input mono"
      help="Where it is set, its value is used instead."
      {...notesOf(check?.diagnostics ?? [], key)}
      value={draft[kind].variable ?? made.variables[kind]}
      onChange={(variable) => onChange({ [kind]: { ...draft[kind], variable } })}
    />
  );
}
