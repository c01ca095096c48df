import { type KeyboardEvent, type ReactElement, useEffect, useId, useRef, useState } from "react";
import { asApiError } from "../../api/client";
import type { Edit } from "../../api/generated";
import { Input } from "../../components/Field";
import { sentence } from "../../components/format";
import { toastError } from "../../components/Toasts";
import { useCheck } from "./check";
import { useDesk } from "./desk";
import { useEditor } from "./editor";
import type { Named } from "./selection";

type Props = {
  label: string;
  initial?: string;
  toEdit: (name: string) => Edit;
  onSave: (edit: Edit, name: string) => Promise<unknown>;
  /** `byKey` is false when the focus has already gone somewhere else. */
  onClose: (byKey: boolean) => void;
};

/** A name typed in place: checked while typing, saved on Enter or on leaving, dropped on Escape. */
export function NameBox({ label, initial = "", toEdit, onSave, onClose }: Props): ReactElement {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const closing = useRef(false);
  const [typed, setTyped] = useState(initial);
  const [refusal, setRefusal] = useState<string>();
  const name = typed.trim();
  const edit = name === "" || name === initial ? null : toEdit(name);
  const checked = useCheck(edit).error;
  const error = refusal ?? (closing.current ? undefined : checked);

  useEffect(() => {
    input.current?.focus({ preventScroll: true });
    input.current?.select();
  }, []);

  async function close(save: boolean, byKey: boolean): Promise<void> {
    if (closing.current) return;
    closing.current = true;
    try {
      if (save && edit) await onSave(edit, name);
    } catch (error) {
      if (byKey) {
        closing.current = false;
        return setRefusal(sentence(asApiError(error)));
      }
      toastError(error);
    }
    // Saving may have taken the box away already.
    onClose(byKey && (document.activeElement === input.current || document.activeElement === document.body));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    void close(event.key === "Enter", true);
  }

  return (
    <div className="name-box">
      <Input
        ref={input}
        aria-label={label}
        aria-invalid={Boolean(error)}
        aria-describedby={id}
        placeholder="Name"
        value={typed}
        onKeyDown={onKeyDown}
        // Switching to another window is not leaving the box.
        onBlur={() => document.hasFocus() && close(true, false)}
        onChange={(text) => {
          setTyped(text);
          setRefusal(undefined);
        }}
      />
      <p id={id} className="text-bad" aria-live="polite">
        {error}
      </p>
    </div>
  );
}

type RenameProps = { element: Named; onClose: (byKey: boolean) => void };

export function RenameBox({ element, onClose }: RenameProps): ReactElement {
  const { apply } = useEditor();
  return (
    <NameBox
      label={`New name of ${element.name}`}
      initial={element.name}
      toEdit={(to) => ({ type: "rename", element, to })}
      onSave={(edit) => apply(edit)}
      onClose={(byKey) => {
        useDesk.setState(({ renaming }) => ({ renaming: renaming?.element === element ? null : renaming }));
        onClose(byKey);
      }}
    />
  );
}
