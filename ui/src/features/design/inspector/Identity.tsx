import type { ReactElement } from "react";
import type { Element } from "../../../api/generated";
import { Field, TextField } from "../../../components/Field";
import { useDraft } from "./draft";

/** `description` is left out for the kinds of element that have none. */
type Props = { element: Element; name: string; description?: string | null };

export function Identity({ element, name, description }: Props): ReactElement {
  const rename = useDraft(name, (to) => ({ type: "rename", element, to }));
  const describe = useDraft(description ?? "", (text) => ({ type: "describe", element, description: text }));
  return (
    <div className="section stack">
      <TextField label="Name" {...rename.input} {...rename.verdict} />
      {description !== undefined && (
        <Field label="Description" {...describe.verdict}>
          {(control) => (
            <textarea
              {...control}
              {...describe.input}
              className="input"
              rows={2}
              placeholder="What it is for"
              onChange={({ target }) => describe.input.onChange(target.value)}
            />
          )}
        </Field>
      )}
    </div>
  );
}
