import { type ReactElement, type ReactNode, useId } from "react";
import { useRefused } from "./rights";

type Props<T> = {
  label: string;
  value: T;
  options: Array<{ value: T; label: ReactNode }>;
  onChange: (value: T) => void;
};

/** A choice among a few, all in sight. Radio buttons underneath give it the arrow keys. */
export function Segmented<T extends string>({ label, value, options, onChange }: Props<T>): ReactElement {
  const name = useId();
  const refused = useRefused();
  return (
    <div className="segmented" role="radiogroup" aria-label={label} title={refused?.title}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            className="visually-hidden"
            name={name}
            disabled={refused?.disabled}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
