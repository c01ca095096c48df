import type { ReactElement } from "react";
import type { NamedCondition } from "../../../api/generated";
import { useEditor } from "../editor";
import { conditionText } from "./conditionText";
import { Identity } from "./Identity";
import { Links, Section } from "./Section";

export function ConditionPanel({ name, condition }: NamedCondition): ReactElement {
  const users = useEditor().design.solution.parties.filter(({ send, receive }) =>
    [...send, ...receive].some(({ when }) => when?.kind === "named" && when.name === name),
  );
  return (
    <>
      <Identity element={{ kind: "condition", name }} name={name} />
      <Section title="Holds when">
        <p className="condition-text mono">{conditionText(condition)}</p>
      </Section>
      <Section title="Used by">
        <Links kind="party" links={users} empty="No party uses it." />
      </Section>
    </>
  );
}
