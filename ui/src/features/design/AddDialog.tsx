import { type ReactElement, useState } from "react";
import type { Edit, GroupSettings } from "../../api/generated";
import { useReading } from "../../api/readings";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { useCheck } from "./check";
import { useEditor } from "./editor";
import { GroupFields } from "./GroupFields";

export type Addable = "topic" | "party" | "group";

export function AddDialog({ kind, onClose }: { kind: Addable; onClose: () => void }): ReactElement {
  const { apply, select } = useEditor();
  const { data: defaults } = useReading("group.defaults", kind === "group" ? {} : null);
  const [typed, setTyped] = useState("");
  const [changed, setSettings] = useState<GroupSettings>();
  const settings = changed ?? defaults;
  const name = typed.trim();
  const edit = name === "" ? null : addition(kind, name, settings);
  const verdict = useCheck(edit);

  async function add(): Promise<void> {
    if (!edit) return;
    await apply(edit);
    select({ kind, name });
  }

  return (
    <FormDialog
      {...WORDS[kind]}
      wide={kind === "group"}
      action="Add"
      ready={edit !== null && !verdict.error}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField label="Name" value={typed} onChange={setTyped} {...verdict} />
      {settings && defaults && <GroupFields settings={settings} defaults={defaults} onChange={setSettings} />}
    </FormDialog>
  );
}

function addition(kind: Addable, name: string, settings: GroupSettings | undefined): Edit | null {
  if (kind === "group") return settings ? { type: "add_group", name, settings } : null;
  return { type: `add_${kind}`, name };
}

const WORDS: Record<Addable, { title: string; description: string }> = {
  topic: { title: "New topic", description: "A kind of message, such as Orders or Stock." },
  party: {
    title: "New party",
    description: "An application that sends or receives messages, such as Billing.",
  },
  group: { title: "New deployment group", description: "An environment to deploy to, such as Staging." },
};
