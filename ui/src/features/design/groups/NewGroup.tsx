import { type ReactElement, useState } from "react";
import { hasBroker } from "../../../api/broker";
import type { Edit, GroupSettings } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { FormDialog } from "../../../components/Dialog";
import { FieldNotes, TextField } from "../../../components/Field";
import { keepPassword } from "../../../components/PasswordDialog";
import { toastError } from "../../../components/Toasts";
import { useCheck } from "../check";
import { useHeld } from "../drafts/held";
import { useEditor } from "../editor";
import { ConnectionTest } from "./ConnectionTest";
import { GroupFields } from "./GroupFields";
import { withTopics } from "./settings";

export function NewGroup({ onClose }: { onClose: () => void }): ReactElement {
  const { design, select } = useEditor();
  const defaults = useReading("group.defaults", {}).data;
  const draft = useHeld<{ typed: string; changed: GroupSettings | null }>({
    element: { kind: "solution" },
    field: "new group",
    label: "New group",
    read: () => ({ typed: "", changed: null }),
    text: ({ typed }) => typed,
  });
  const { typed, changed } = draft.value;
  const [password, setPassword] = useState("");

  const settings = changed ?? defaults;
  const name = typed.trim();
  const edit: Edit | null =
    name !== "" && settings
      ? withTopics({ type: "add_group", name, settings }, design.solution.topics)
      : null;
  const verdict = useCheck(edit);

  async function add(): Promise<void> {
    if (!edit) return;
    await draft.save(() => edit);
    select({ kind: "group", name });
    if (password !== "" && settings?.servers.length) {
      keepPassword({ solution: design.solution.id, group: name }, password).catch(toastError);
    }
  }

  return (
    <FormDialog
      wide
      title="New deployment group"
      description="An environment to deploy to, such as Staging."
      action="Add"
      dismiss="Close"
      aside={
        <>
          {draft.dirty && <Button onClick={draft.discard}>Start again</Button>}
          <FieldNotes {...verdict} />
        </>
      }
      ready={edit !== null && !verdict.error}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField label="Name" value={typed} onChange={(text) => draft.change({ typed: text, changed })} />
      {settings && defaults && (
        <>
          <GroupFields
            settings={settings}
            defaults={defaults}
            onChange={(next) => draft.change({ typed, changed: next })}
          />
          {hasBroker(settings) && (
            <ConnectionTest
              settings={settings}
              saved={null}
              password={password}
              onPassword={setPassword}
              help="Tried on the broker, then kept in the system keychain. It is never part of the solution."
            />
          )}
        </>
      )}
    </FormDialog>
  );
}
