import { type ReactElement, useState } from "react";
import { FormDialog, type FormProps } from "./Dialog";
import { TextField } from "./Field";

type Props = Omit<FormProps, "onSubmit"> & {
  /** The name of a protected group, which then has to be typed. */
  guard: string | null;
  onConfirm: (confirm: string | undefined) => Promise<unknown> | undefined;
};

export function ConfirmDialog({ guard, onConfirm, ready = true, children, ...form }: Props): ReactElement {
  const [typed, setTyped] = useState("");
  return (
    <FormDialog
      {...form}
      ready={ready && (guard === null || typed === guard)}
      onSubmit={() => onConfirm(guard === null ? undefined : typed)}
    >
      {children}
      {guard !== null && (
        <TextField
          label={`${guard} is protected. Type its name to go on.`}
          value={typed}
          onChange={setTyped}
        />
      )}
    </FormDialog>
  );
}
