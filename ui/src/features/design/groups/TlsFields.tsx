import { type ReactElement, useRef } from "react";
import type { Tls, TlsVersion } from "../../../api/generated";
import { Field, type Notes, Select, SwitchField, TextField } from "../../../components/Field";
import "./groups.css";

type Props = {
  tls: Tls | null;
  at: (key: string) => Notes & { anchor: string };
  onChange: (tls: Tls | null) => void;
};

const TEXTS: Array<[Exclude<keyof Tls, "min_version">, label: string, help: string]> = [
  [
    "ca",
    "CA file",
    "The path of the certificate that signed the broker's. Without one, the system's are trusted.",
  ],
  ["certificate", "Client certificate", "The path of a PEM or PKCS#12 file, for a broker that asks for one."],
  ["key", "Client key", "The path of a PEM certificate's key."],
  [
    "passphrase_env",
    "Passphrase variable",
    "The name of the environment variable that unlocks the key or the PKCS#12 file.",
  ],
];

export function TlsFields({ tls, at, onChange }: Props): ReactElement {
  const last = useRef<Tls>({
    ca: null,
    certificate: null,
    key: null,
    passphrase_env: null,
    min_version: null,
  });

  function turn(on: boolean): void {
    last.current = tls ?? last.current;
    onChange(on ? last.current : null);
  }

  return (
    <>
      <SwitchField
        label="TLS"
        anchor="tls"
        help="Encrypts AMQP and management alike. Their ports are then usually 5671 and 15671."
        on={tls !== null}
        onChange={turn}
      />
      {tls && (
        <div className="stack tls">
          {TEXTS.map(([key, label, help]) => (
            <TextField
              key={key}
              label={label}
              help={help}
              {...at(`tls.${key}`)}
              value={tls[key] ?? ""}
              onChange={(text) => onChange({ ...tls, [key]: text || null })}
            />
          ))}
          <Field label="Oldest TLS version" {...at("tls.min_version")}>
            {(control) => (
              <Select
                {...control}
                value={tls.min_version ?? ""}
                onChange={(version) =>
                  onChange({ ...tls, min_version: (version || null) as TlsVersion | null })
                }
              >
                <option value="">Default</option>
                <option>1.2</option>
                <option>1.3</option>
              </Select>
            )}
          </Field>
        </div>
      )}
    </>
  );
}
