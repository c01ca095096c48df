import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Direction, Topic } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { FieldNotes, Input } from "../../../components/Field";
import { useEditor } from "../editor";
import { useDraft } from "./draft";
import { Identity } from "./Identity";
import { Links, Section } from "./Section";
import { TransportForm } from "./TransportForm";

export function TopicPanel({ topic }: { topic: Topic }): ReactElement {
  const { edges } = useEditor().design;
  const addition = useDraft("", (name) => ({ type: "add_subtopic", topic: topic.name, name }));
  const parties = (direction: Direction): Array<{ name: string; note: string }> =>
    edges
      .filter((edge) => edge.topic === topic.name && edge.direction === direction)
      .map(({ party, patterns }) => ({ name: party, note: patterns.join(", ") }));

  return (
    <>
      <Identity
        element={{ kind: "topic", name: topic.name }}
        name={topic.name}
        description={topic.description}
      />
      <Section title="Subtopics">
        <ul className="subtopics">
          {topic.subtopics.map((name) => (
            <Subtopic key={name} topic={topic.name} name={name} />
          ))}
        </ul>
        <Input
          aria-label="New subtopic"
          placeholder="Add one, such as Created or EU.Created"
          aria-invalid={Boolean(addition.verdict.error)}
          {...addition.input}
        />
        <FieldNotes {...addition.verdict} />
      </Section>
      <TransportForm topic={topic.name} />
      <Section title="Senders">
        <Links kind="party" links={parties("send")} empty="No party sends to it." />
      </Section>
      <Section title="Receivers">
        <Links kind="party" links={parties("receive")} empty="No party receives it." />
      </Section>
    </>
  );
}

function Subtopic({ topic, name }: { topic: string; name: string }): ReactElement {
  const { applyOrToast } = useEditor();
  const { input, verdict } = useDraft(name, (to) => ({ type: "rename_subtopic", topic, name, to }));
  return (
    <li>
      <div className="item">
        <Input
          className="input mono bare"
          aria-label={`Subtopic ${name}`}
          aria-invalid={Boolean(verdict.error)}
          {...input}
        />
        <IconButton
          icon={X}
          label={`Remove subtopic ${name}`}
          onClick={() => applyOrToast({ type: "remove_subtopic", topic, name })}
        />
      </div>
      <FieldNotes {...verdict} />
    </li>
  );
}
