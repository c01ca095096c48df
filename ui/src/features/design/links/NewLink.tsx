import { type ReactElement, useState } from "react";
import type { Edit } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { FieldNotes, TextField } from "../../../components/Field";
import { useCheck } from "../check";
import { useEditor } from "../editor";
import { PatternPicker } from "../subscriptions/PatternPicker";
import { EndFields, type Ends } from "./Ends";

export function NewLink({ onClose }: { onClose: () => void }): ReactElement {
  const { design, group, apply, select } = useEditor();
  const groups = design.solution.groups.map(({ name }) => name);
  const [ends, setEnds] = useState<Ends>(() => {
    const from = group ?? groups[0] ?? "";
    return { from, to: groups.find((name) => name !== from) ?? from };
  });
  const [typed, setTyped] = useState("");
  const [pattern, setPattern] = useState("");
  const suggested = `${ends.from}To${ends.to}`;
  const name = typed.trim() || suggested;
  const edit: Edit = {
    type: "add_link",
    link: { name, ...ends, topics: [pattern.trim()], description: null, tls: null },
  };
  const verdict = useCheck(pattern.trim() === "" ? null : edit);

  async function add(): Promise<void> {
    await apply(edit);
    select({ kind: "link", name });
  }

  return (
    <FormDialog
      title="New link"
      description="Forwards topics from one group's broker to another's."
      action="Add"
      ready={pattern.trim() !== "" && !verdict.error}
      onSubmit={add}
      onClose={onClose}
    >
      <EndFields ends={ends} onChange={setEnds} />
      <TextField label="Name" placeholder={suggested} value={typed} onChange={setTyped} />
      <PatternPicker pattern={pattern} takesFocus={false} onChange={setPattern} />
      <FieldNotes {...verdict} />
    </FormDialog>
  );
}
