import { ChevronDown, Search } from "lucide-react";
import { type ComponentProps, type ReactElement, type ReactNode, useId, useRef, useState } from "react";
import { useCommands } from "./commands";
import { type Needs, useRefused } from "./rights";

/** What a control needs in order to be tied to its label and notes. */
export type ControlProps = { id: string; "aria-describedby": string; "aria-invalid": boolean };

export type Notes = { help?: ReactNode; error?: string; warning?: string };

type Props = Notes & {
  label: string;
  /** Puts the control beside the label, not below it. */
  inline?: boolean;
  /** The key by which a problem points at this field. */
  anchor?: string;
  children: (control: ControlProps) => ReactNode;
};

export function Field({ label, inline, anchor, children, ...notes }: Props): ReactElement {
  const id = useId();
  return (
    <div className={inline ? "field inline" : "field"} data-key={anchor}>
      <label htmlFor={id}>{label}</label>
      <div className="field-control">
        {children({ id, "aria-describedby": `${id}-notes`, "aria-invalid": Boolean(notes.error) })}
      </div>
      <FieldNotes id={`${id}-notes`} {...notes} />
    </div>
  );
}

export function FieldNotes({ id, help, error, warning }: Notes & { id?: string }): ReactElement {
  return (
    <div id={id} className="field-notes" aria-live="polite">
      {error && <p className="text-bad">{error}</p>}
      {!error && warning && <p className="text-warning">{warning}</p>}
      {help && <p>{help}</p>}
    </div>
  );
}

type Labelled = Omit<Props, "inline" | "children">;

type InputProps = Omit<ComponentProps<"input">, "onChange"> & Needs & { onChange: (text: string) => void };

export function Input({ onChange, needs, ...rest }: InputProps): ReactElement {
  const refused = useRefused(needs);
  return (
    <input
      className="input"
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
      {...refused}
    />
  );
}

export function TextField({
  label,
  help,
  error,
  warning,
  anchor,
  ...input
}: InputProps & Labelled): ReactElement {
  return (
    <Field {...{ label, help, error, warning, anchor }}>
      {(control) => <Input {...control} {...input} />}
    </Field>
  );
}

type NumberProps = Labelled & { value: number; onChange: (value: number) => void };

/** A whole number. Text that is on its way to being one, such as "-", is not passed on. */
export function NumberField({ value, onChange, ...field }: NumberProps): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  const isWhole = (text: string): boolean => /^-?\d{1,9}$/.test(text);
  return (
    <TextField
      {...field}
      required
      pattern="-?\d{1,9}"
      error={typed === null || isWhole(typed) ? field.error : "Write a whole number."}
      value={typed ?? value}
      onChange={(text) => {
        setTyped(text);
        if (isWhole(text)) onChange(Number(text));
      }}
      onBlur={() => setTyped(null)}
    />
  );
}

export function SearchInput({ label, ...input }: InputProps & { label: string }): ReactElement {
  const ref = useRef<HTMLInputElement>(null);
  const run = (): void => ref.current?.select();
  useCommands([{ section: "Go to", title: label, icon: Search, keys: ["mod+f"], whileTyping: true, run }]);
  return (
    <div className="search">
      <Search />
      <Input ref={ref} aria-label={label} placeholder={label} {...input} />
    </div>
  );
}

type SelectProps = Omit<ComponentProps<"select">, "onChange"> & Needs & { onChange: (value: string) => void };

export function Select({ onChange, needs, ...rest }: SelectProps): ReactElement {
  const refused = useRefused(needs);
  return (
    <span className="select">
      <select className="input" onChange={(event) => onChange(event.target.value)} {...rest} {...refused} />
      <ChevronDown />
    </span>
  );
}

type SwitchProps = Omit<ComponentProps<"button">, "onChange"> &
  Needs & {
    on: boolean;
    onChange: (on: boolean) => void;
  };

export function Switch({ on, onChange, needs, ...rest }: SwitchProps): ReactElement {
  const refused = useRefused(needs);
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-checked={on}
      onClick={() => onChange(!on)}
      {...rest}
      {...refused}
    />
  );
}

export function SwitchField({
  label,
  help,
  error,
  warning,
  anchor,
  ...control
}: SwitchProps & Labelled): ReactElement {
  return (
    <Field inline {...{ label, help, error, warning, anchor }}>
      {(ids) => <Switch {...ids} {...control} />}
    </Field>
  );
}
