import { Braces, X } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import type { ApiError } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { FieldNotes, Input } from "../../../components/Field";
import { sentence } from "../../../components/format";

type Props = {
  applied: string | undefined;
  error: ApiError | undefined;
  onApply: (path: string | undefined) => void;
  onClose: () => void;
};

/** It reads every body, so it waits for Enter. */
export function PathFilter({ applied = "", error, onApply, onClose }: Props): ReactElement {
  const id = useId();
  const [edit, setEdit] = useState({ of: applied, text: applied });
  const text = edit.of === applied ? edit.text : applied;
  const isApplied = text.trim() === applied;
  const problem = error && isApplied ? sentence(error) : undefined;
  return (
    <form
      className="failed-path"
      onSubmit={(event) => {
        event.preventDefault();
        setEdit({ of: text.trim(), text });
        onApply(text.trim() || undefined);
      }}
    >
      <label htmlFor={id} className="row muted">
        <Braces />
        JSONPath
      </label>
      <Input
        id={id}
        className="input mono"
        autoFocus={applied === ""}
        placeholder="$.total > 100   or   $.lines[?@.sku == 'A-1']"
        aria-describedby={`${id}-notes`}
        aria-invalid={problem !== undefined}
        value={text}
        onChange={(text) => setEdit({ of: applied, text })}
        onKeyDown={({ key }) => key === "Escape" && applied === "" && onClose()}
      />
      <Button type="submit" disabled={isApplied}>
        Apply
      </Button>
      <IconButton icon={X} label="Remove the filter JSONPath" onClick={onClose} />
      <FieldNotes id={`${id}-notes`} error={problem} />
    </form>
  );
}
