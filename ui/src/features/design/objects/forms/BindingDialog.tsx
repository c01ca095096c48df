import { type ReactElement, useState } from "react";
import type { Edit, PlainBinding } from "../../../../api/generated";
import { FormDialog } from "../../../../components/Dialog";
import { FieldNotes } from "../../../../components/Field";
import { useCheck } from "../../check";
import { same } from "../../drafts/store";
import { useEditor } from "../../editor";
import { BindingFields } from "./BindingFields";
import { saveBinding } from "./readings";

type Props = {
  preset?: Partial<PlainBinding>;
  /** The title of the binding that this one replaces. */
  replaces?: string;
  onSaved?: (title: string) => void;
  onClose: () => void;
};

export function BindingDialog({ preset, replaces, onSaved, onClose }: Props): ReactElement {
  const editor = useEditor();
  const initial = { ...BLANK, ...preset };
  const [binding, setBinding] = useState(initial);
  const [saving, setSaving] = useState(false);
  const edit: Edit = replaces
    ? { type: "set_binding", name: replaces, binding }
    : { type: "add_binding", binding };
  const isWhole =
    binding.source !== "" && binding.destination !== "" && !(replaces && same(binding, initial));
  const verdict = useCheck(isWhole && !saving ? edit : null);

  async function save(): Promise<void> {
    setSaving(true);
    const title = await saveBinding(editor, edit).finally(() => setSaving(false));
    if (title) onSaved?.(title);
  }

  return (
    <FormDialog
      wide
      title={replaces ? "Change the binding" : "New binding"}
      description={
        replaces
          ? "A broker cannot change a binding. The next deployment adds the new one and deletes the old."
          : "It routes what an exchange gets to a queue, or to another exchange."
      }
      action={replaces ? "Save" : "Add"}
      ready={isWhole && !verdict.error}
      onSubmit={save}
      onClose={onClose}
    >
      <BindingFields binding={binding} onChange={setBinding} />
      <FieldNotes {...verdict} />
    </FormDialog>
  );
}

const BLANK: PlainBinding = {
  source: "",
  destination: "",
  destination_type: "queue",
  routing_key: "",
  arguments: [],
  remove: false,
};
