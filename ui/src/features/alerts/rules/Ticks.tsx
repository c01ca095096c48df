import type { ReactElement } from "react";
import { FieldNotes, type Notes } from "../../../components/Field";

type Props = Notes & {
  label: string;
  names: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
};

/** Any number of names. One that is chosen but no longer there is listed too, so that it can be taken off. */
export function Ticks({ label, names, chosen, onChange, ...notes }: Props): ReactElement {
  return (
    <fieldset className="alerts-ticks">
      <legend>{label}</legend>
      <div>
        {[...new Set([...names, ...chosen])].map((name) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={chosen.includes(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, name] : chosen.filter((it) => it !== name))
              }
            />
            <span className="truncate">{name}</span>
          </label>
        ))}
      </div>
      <FieldNotes {...notes} />
    </fieldset>
  );
}
