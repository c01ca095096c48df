import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Direction, Edit, Element, Topic } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { FormDialog } from "../../../components/Dialog";
import { Field } from "../../../components/Field";
import { Suggest } from "../../../components/Suggest";
import { useEditor } from "../editor";
import { carries } from "../links/LinkMark";
import { BrokerObjects } from "../transport/BrokerObjects";
import { TransportForm } from "../transport/TransportForm";
import { Identity } from "./Identity";
import { Links, Section } from "./Section";
import { Subtopics } from "./Subtopics";

export function TopicPanel({ topic }: { topic: Topic }): ReactElement {
  const element: Element = { kind: "topic", name: topic.name };
  const links = useEditor().design.solution.links.filter((link) => carries(link, topic.name));
  return (
    <>
      <Identity element={element} was={topic.was} />
      <Subtopics topic={topic} />
      <TransportForm topic={topic.name} />
      <Ends topic={topic.name} direction="send" />
      <Ends topic={topic.name} direction="receive" />
      {links.length > 0 && (
        <Section title="Carried by">
          <Links
            kind="link"
            links={links.map(({ name, from, to }) => ({ name, note: `${from} to ${to}` }))}
            empty=""
          />
        </Section>
      )}
      <BrokerObjects element={element} empty="Nothing. A memory topic has no objects on the broker." />
    </>
  );
}

type EndProps = { topic: string; direction: Direction };

const ENDS = {
  send: { title: "Senders", add: "Add a sender", empty: "No party sends to it." },
  receive: { title: "Receivers", add: "Add a receiver", empty: "No party receives it." },
};

function Ends({ topic, direction }: EndProps): ReactElement {
  const { edges } = useEditor().design;
  const [adding, setAdding] = useState(false);
  const { title, add, empty } = ENDS[direction];
  const links = edges
    .filter((edge) => edge.topic === topic && edge.direction === direction)
    .map(({ party, patterns }) => ({ name: party, note: patterns.join(", ") }));
  return (
    <Section title={title} action={<IconButton icon={Plus} label={add} onClick={() => setAdding(true)} />}>
      <Links kind="party" links={links} empty={empty} />
      {adding && <EndDialog topic={topic} direction={direction} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function EndDialog({ topic, direction, onClose }: EndProps & { onClose: () => void }): ReactElement {
  const { design, apply } = useEditor();
  const [typed, setTyped] = useState("");
  const names = design.solution.parties.map(({ name }) => name);
  const party = typed.trim();
  const connect: Edit = { type: "connect", party, direction, topic };
  const isNew = party !== "" && !names.includes(party);

  return (
    <FormDialog
      title={ENDS[direction].add}
      description={`It will ${direction} ${topic} and every subtopic. Its own panel can narrow that.`}
      action={isNew ? "Create and add" : "Add"}
      ready={party !== ""}
      onSubmit={() =>
        apply(isNew ? { type: "batch", edits: [{ type: "add_party", name: party }, connect] } : connect)
      }
      onClose={onClose}
    >
      <Field label="Party" help="Choose one, or type the name of a new one.">
        {(control) => (
          <Suggest {...control} className="input" value={typed} suggestions={names} onChange={setTyped} />
        )}
      </Field>
    </FormDialog>
  );
}
