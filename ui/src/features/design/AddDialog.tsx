import { type ReactElement, useState } from "react";
import type { Edit } from "../../api/generated";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { useCheck } from "./check";
import { NewCondition } from "./conditions/NewCondition";
import { useEditor } from "./editor";
import { NewGroup } from "./groups/NewGroup";
import { NewLink } from "./links/NewLink";

export type Addable = "topic" | "party" | "condition" | "group" | "link";

export function AddDialog({ kind, onClose }: { kind: Addable; onClose: () => void }): ReactElement {
  if (kind === "condition") return <NewCondition onClose={onClose} />;
  if (kind === "link") return <NewLink onClose={onClose} />;
  return kind === "group" ? <NewGroup onClose={onClose} /> : <NameDialog kind={kind} onClose={onClose} />;
}

function NameDialog({ kind, onClose }: { kind: keyof typeof WORDS; onClose: () => void }): ReactElement {
  const { apply, select } = useEditor();
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const edit: Edit = { type: `add_${kind}`, name };
  const verdict = useCheck(name === "" ? null : edit);

  async function add(): Promise<void> {
    await apply(edit);
    select({ kind, name });
  }

  return (
    <FormDialog
      {...WORDS[kind]}
      action="Add"
      ready={name !== "" && !verdict.error}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField label="Name" value={typed} onChange={setTyped} {...verdict} />
    </FormDialog>
  );
}

const WORDS = {
  topic: { title: "New topic", description: "A kind of message, such as Orders or Stock." },
  party: {
    title: "New party",
    description: "An application that sends or receives messages, such as Billing.",
  },
};
