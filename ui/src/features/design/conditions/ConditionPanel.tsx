import { Pencil } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Element, NamedCondition } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { counted } from "../../../components/format";
import { Contest } from "../drafts/Contest";
import { useHeld } from "../drafts/held";
import { useEditor } from "../editor";
import { Identity } from "../inspector/Identity";
import { named } from "../inspector/lookup";
import { Links, Section } from "../inspector/Section";
import { ConditionDialog } from "./ConditionDialog";
import { conditionText } from "./conditionText";
import { VerdictRows } from "./Verdict";

export function ConditionPanel({ name, condition }: NamedCondition): ReactElement {
  const { parties } = useEditor().design.solution;
  const element: Element = { kind: "condition", name };
  const [editing, setEditing] = useState(false);
  const rows = useReading("condition.try", { condition }, { keep: true }).data?.rows;
  const draft = useHeld({
    element,
    field: "condition",
    label: "Rows",
    read: ({ conditions }) => named(conditions, name)?.condition ?? condition,
    text: conditionText,
  });
  const uses = parties.flatMap((party) =>
    (["send", "receive"] as const).flatMap((direction) =>
      party[direction].flatMap(({ topic, when }, index) =>
        when?.kind === "named" && when.name === name
          ? [{ name: party.name, note: `${direction}s ${topic}`, field: `${direction}.${index}` }]
          : [],
      ),
    ),
  );
  const edit = (): void => setEditing(true);
  useCommands([
    { section: "Selection", needs: "design", title: `Edit the rows of ${name}…`, icon: Pencil, run: edit },
  ]);

  const action = (
    <Button className="button plain small" icon={Pencil} onClick={edit}>
      Edit rows…
    </Button>
  );
  const discard = <Button onClick={draft.discard}>Discard changes</Button>;

  return (
    <>
      <Identity element={element} />
      <Section title="Holds when" anchor="condition" action={action}>
        {rows && <VerdictRows rows={rows} />}
        {draft.dirty && (
          <p className="section-note condition-draft">
            You have changes to these rows that are not saved yet.
          </p>
        )}
      </Section>
      <Section title="Used by">
        <Links kind="party" links={uses} empty="No party uses it. Choose it on one of a party's topics." />
      </Section>
      {editing && (
        <ConditionDialog
          title={`Condition ${name}`}
          description={
            uses.length > 0 ? `Used by ${counted(uses.length, "subscription")}.` : "No party uses it yet."
          }
          action="Save"
          dismiss="Close"
          aside={draft.dirty && discard}
          condition={draft.value}
          ready={draft.dirty && draft.theirs === null}
          onChange={draft.change}
          onSubmit={() => draft.save((changed) => ({ type: "set_condition", name, condition: changed }))}
          onClose={() => setEditing(false)}
        >
          <Contest draft={draft} />
        </ConditionDialog>
      )}
    </>
  );
}
