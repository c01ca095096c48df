import type { ReactElement } from "react";
import type { NamedCondition } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { TextField } from "../../../components/Field";
import { useCheck } from "../check";
import { useHeld } from "../drafts/held";
import { useEditor } from "../editor";
import { ConditionDialog } from "./ConditionDialog";
import { conditionText } from "./conditionText";
import { BLANK } from "./tree";

export function NewCondition({ onClose }: { onClose: () => void }): ReactElement {
  const { select } = useEditor();
  const draft = useHeld<NamedCondition>({
    element: { kind: "solution" },
    field: "new condition",
    label: "New condition",
    read: () => ({ name: "", condition: BLANK }),
    text: ({ condition }) => conditionText(condition),
  });
  const { condition } = draft.value;
  const name = draft.value.name.trim();
  const verdict = useCheck(name === "" ? null : { type: "add_condition", name, condition: BLANK });

  async function add(): Promise<void> {
    await draft.save(() => ({ type: "add_condition", name, condition }));
    select({ kind: "condition", name });
  }

  return (
    <ConditionDialog
      title="New condition"
      description="Picks messages by what is in them. Any subscription can then use it by name."
      action="Add"
      dismiss="Close"
      aside={draft.dirty && <Button onClick={draft.discard}>Start again</Button>}
      condition={condition}
      ready={name !== "" && !verdict.error}
      onChange={(changed) => draft.change({ ...draft.value, condition: changed })}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="Such as LargeOrder"
        value={draft.value.name}
        onChange={(text) => draft.change({ condition, name: text })}
        {...verdict}
      />
    </ConditionDialog>
  );
}
