import type { ReactElement } from "react";
import type { Element, Party } from "../../../api/generated";
import { Few } from "../../../components/Few";
import { FieldNotes } from "../../../components/Field";
import { useRefused } from "../../../components/rights";
import { useAutosave } from "../drafts/autosave";
import { Contest } from "../drafts/Contest";
import { useEditor } from "../editor";
import { Subscriptions } from "../subscriptions/Subscriptions";
import { BrokerObjects } from "../transport/BrokerObjects";
import { Identity } from "./Identity";
import { named, useNotes } from "./lookup";
import { Section } from "./Section";

export function PartyPanel({ party }: { party: Party }): ReactElement {
  const element: Element = { kind: "party", name: party.name };
  return (
    <>
      <Identity element={element} was={party.was} />
      <Subscriptions party={party} direction="send" />
      <Subscriptions party={party} direction="receive" />
      <PartyGroups party={party.name} />
      <BrokerObjects
        element={element}
        empty="Nothing. A party gets a queue for each topic that it receives, unless that is in memory."
      />
    </>
  );
}

function PartyGroups({ party }: { party: string }): ReactElement {
  const { solution } = useEditor().design;
  const element: Element = { kind: "party", name: party };
  const notes = useNotes(element);
  const draft = useAutosave(
    {
      element,
      field: "groups",
      label: "Groups",
      read: ({ parties }) => named(parties, party)?.groups ?? [],
      text: (groups) => groups.join(", ") || "every group",
    },
    (groups) => ({ type: "set_party_groups", party, groups }),
  );
  const refused = useRefused();
  const { value } = draft;
  const names = [...new Set([...solution.groups.map(({ name }) => name), ...value])];

  return (
    <Section title="Only in these groups" anchor="groups">
      <Few label="groups" items={names} text={(name) => name} pinned={(name) => value.includes(name)}>
        {(name) => (
          <li key={name}>
            <label className="row choice">
              <input
                type="checkbox"
                {...refused}
                checked={value.includes(name)}
                onChange={({ target }) =>
                  draft.commit(target.checked ? [...value, name] : value.filter((it) => it !== name))
                }
              />
              {name}
            </label>
          </li>
        )}
      </Few>
      <FieldNotes
        help="With none ticked, the party exists in every group."
        {...(draft.refusal ? { error: draft.refusal } : notes("groups"))}
      />
      <Contest draft={draft} />
    </Section>
  );
}
