import { Funnel, Plus, X } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { useShallow } from "zustand/shallow";
import type { Direction, Element, Party } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { FieldNotes } from "../../../components/Field";
import { useRefused } from "../../../components/rights";
import { toastError } from "../../../components/Toasts";
import { whenText } from "../conditions/conditionText";
import { belongsTo, useDrafts } from "../drafts/store";
import { useEditor } from "../editor";
import { useSought } from "../inspector/jump";
import { useNotes } from "../inspector/lookup";
import { Section } from "../inspector/Section";
import { fieldsOf, newField } from "./fields";
import { SubscriptionForm } from "./SubscriptionForm";
import "./subscriptions.css";

const WORDS = {
  send: { title: "Sends", empty: "Nothing yet. A party may send only to the topics listed here." },
  receive: { title: "Receives", empty: "Nothing yet. A party gets its own copy of what is listed here." },
};

export function Subscriptions({ party, direction }: { party: Party; direction: Direction }): ReactElement {
  const { design, apply } = useEditor();
  const element: Element = { kind: "party", name: party.name };
  const notes = useNotes(element);
  const refused = useRefused();
  const sought = useSought();
  const list = party[direction];
  const fields = fieldsOf(list, direction);
  const [opened, setOpened] = useState<string>();
  const [removing, setRemoving] = useState(false);
  const addButton = useRef<HTMLButtonElement>(null);
  const drafted = useDrafts(
    useShallow((drafts) =>
      Object.values(drafts)
        .filter(
          (draft) => belongsTo(draft, design.solution.id, element) && draft.field.startsWith(`${direction}.`),
        )
        .map(({ field }) => field),
    ),
  );
  const open = new Set([...drafted, ...(opened ? [opened] : [])]);
  // A new subscription, and drafts of those that have been removed meanwhile.
  const loose = [...open].filter(
    (it) => !fields.includes(it) && (it === newField(direction) || drafted.includes(it)),
  );

  const form = (field: string): ReactElement => (
    <SubscriptionForm
      key={field}
      party={party.name}
      direction={direction}
      field={field}
      takesFocus={field === opened}
      onEdit={() => setOpened(field)}
      onClose={() => {
        setOpened(undefined);
        addButton.current?.focus();
      }}
    />
  );

  // A second click before the list has moved up would remove the next one too.
  function remove(index: number): void {
    if (removing) return;
    setRemoving(true);
    addButton.current?.focus();
    apply({ type: "remove_subscription", party: party.name, direction, index }, { revision: design.revision })
      .catch(toastError)
      .finally(() => setRemoving(false));
  }

  const add = (
    <IconButton
      ref={addButton}
      icon={Plus}
      label={`Add a topic to ${direction}`}
      onClick={() => setOpened(newField(direction))}
    />
  );

  return (
    <Section title={WORDS[direction].title} anchor={direction} action={add}>
      <Few
        label="patterns"
        items={list}
        text={({ topic }) => topic}
        pinned={(_, index) => sought === `${direction}.${index}` || open.has(fields[index] as string)}
      >
        {({ topic, when }, index) => {
          const field = fields[index] as string;
          return (
            <li key={field} data-key={`${direction}.${index}`}>
              {open.has(field) ? (
                form(field)
              ) : (
                <>
                  <div className="item">
                    <button
                      type="button"
                      className="item-main"
                      title="Edit"
                      onClick={() => setOpened(field)}
                      {...refused}
                    >
                      <span className="mono">{topic}</span>
                      {when && (
                        <span className="subscription-when">
                          <Funnel /> if {whenText(when)}
                        </span>
                      )}
                    </button>
                    <IconButton icon={X} label={`Remove ${topic}`} onClick={() => remove(index)} />
                  </div>
                  <FieldNotes {...notes(`${direction}.${index}`)} />
                </>
              )}
            </li>
          );
        }}
      </Few>
      {loose.map(form)}
      {loose.length + list.length === 0 && <p className="section-note">{WORDS[direction].empty}</p>}
    </Section>
  );
}
