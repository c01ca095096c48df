import { X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { asApiError } from "../../../api/client";
import type { Edit, Topic } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { FieldNotes, Input, type Notes } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { useCheck } from "../check";
import { useTextDraft } from "../drafts/autosave";
import { useHeld } from "../drafts/held";
import { useEditor } from "../editor";
import { useSelected } from "../selection";
import { useNotes } from "./lookup";
import { Section } from "./Section";

export function Subtopics({ topic }: { topic: Topic }): ReactElement {
  const sought = useSelected(useEditor().design.solution).key;
  const notes = useNotes({ kind: "topic", name: topic.name });
  return (
    <Section title="Subtopics" anchor="subtopics">
      <Few
        className="subtopics"
        label="subtopics"
        items={topic.subtopics}
        text={(name) => name}
        pinned={(_, index) => sought === `subtopics.${index}` || index === topic.subtopics.length - 1}
      >
        {(name, index) => (
          <Subtopic
            key={name}
            topic={topic.name}
            name={name}
            index={index}
            notes={notes(`subtopics.${index}`)}
          />
        )}
      </Few>
      <NewSubtopic topic={topic.name} />
    </Section>
  );
}

type SubtopicProps = { topic: string; name: string; index: number; notes: Notes };

function Subtopic({ topic, name, index, notes }: SubtopicProps): ReactElement {
  const { applyOrToast } = useEditor();
  const draft = useTextDraft(
    {
      element: { kind: "topic", name: topic },
      field: `subtopics.${name}.name`,
      label: `Subtopic ${name}`,
      read: () => name,
    },
    (to) => ({ type: "rename_subtopic", topic, name, to }),
  );
  return (
    <li data-key={`subtopics.${index}`}>
      <div className="item">
        <Input
          className="input mono bare"
          aria-label={`Subtopic ${name}`}
          aria-invalid={Boolean(draft.verdict.error)}
          {...draft.input}
        />
        <IconButton
          icon={X}
          label={`Remove subtopic ${name}`}
          onClick={() => applyOrToast({ type: "remove_subtopic", topic, name })}
        />
      </div>
      <FieldNotes {...(draft.dirty ? draft.verdict : notes)} />
    </li>
  );
}

function NewSubtopic({ topic }: { topic: string }): ReactElement {
  const { apply } = useEditor();
  const draft = useHeld({
    element: { kind: "topic", name: topic },
    field: "subtopics",
    label: "New subtopic",
    read: () => "",
    text: (text) => text,
  });
  const [refusal, setRefusal] = useState<string>();
  const name = draft.value.trim();
  const edit: Edit | null = name === "" ? null : { type: "add_subtopic", topic, name };
  const error = useCheck(edit).error ?? refusal;

  // The box is emptied at once, so that the next name can be typed while this one is saved.
  function add(box: HTMLInputElement): void {
    if (!edit) return;
    draft.discard();
    apply(edit).catch((error: unknown) => {
      if (box.value === "" || !box.isConnected) draft.change(name);
      setRefusal(sentence(asApiError(error)));
    });
  }

  return (
    <>
      <Input
        aria-label="New subtopic"
        placeholder="Add one, such as Created or EU.Created"
        aria-invalid={Boolean(error)}
        value={draft.value}
        onChange={(text) => {
          draft.change(text);
          setRefusal(undefined);
        }}
        onBlur={({ currentTarget }) => error || add(currentTarget)}
        onKeyDown={({ key, nativeEvent, currentTarget }) => {
          if (key === "Enter" && !nativeEvent.isComposing) add(currentTarget);
          if (key !== "Escape") return;
          draft.discard();
          setRefusal(undefined);
        }}
      />
      <FieldNotes error={error} />
    </>
  );
}
