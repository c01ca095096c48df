import type { ReactElement } from "react";
import type { Party } from "../../../api/generated";
import { useEditor } from "../editor";
import { Identity } from "./Identity";
import { Section } from "./Section";
import { Subscriptions } from "./Subscriptions";

export function PartyPanel({ party }: { party: Party }): ReactElement {
  const { design, applyOrToast } = useEditor();

  function toggle(group: string): void {
    const groups = party.groups.includes(group)
      ? party.groups.filter((name) => name !== group)
      : [...party.groups, group];
    applyOrToast({ type: "set_party_groups", party: party.name, groups });
  }

  return (
    <>
      <Identity
        element={{ kind: "party", name: party.name }}
        name={party.name}
        description={party.description}
      />
      <Subscriptions party={party} direction="send" />
      <Subscriptions party={party} direction="receive" />
      <Section title="Only in these groups">
        {design.solution.groups.map(({ name }) => (
          <label key={name} className="row choice">
            <input type="checkbox" checked={party.groups.includes(name)} onChange={() => toggle(name)} />
            {name}
          </label>
        ))}
        <p className="section-note">With none ticked, the party exists in every group.</p>
      </Section>
    </>
  );
}
