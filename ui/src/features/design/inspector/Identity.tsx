import { History } from "lucide-react";
import type { ReactElement } from "react";
import type { Element, Solution } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { Field, FieldNotes, TextField } from "../../../components/Field";
import { useRefused } from "../../../components/rights";
import { useTextDraft } from "../drafts/autosave";
import { Contest } from "../drafts/Contest";
import { useEditor } from "../editor";
import { named, useNotes } from "./lookup";

type Props = {
  element: Element;
  was?: string | null;
  /** What a new name brings about, said while one is being typed. */
  renaming?: string;
};

export function Identity({ element, was, renaming }: Props): ReactElement {
  const { applyOrToast } = useEditor();
  const notes = useNotes(element);
  const name = useTextDraft(
    { element, field: "name", label: "Name", read: (it) => ("name" in element ? element : it).name },
    (to) => ({ type: "rename", element, to }),
  );
  return (
    <div className="section stack">
      <div>
        <TextField
          label="Name"
          anchor="name"
          help={name.dirty && renaming}
          {...name.input}
          {...(name.dirty ? name.verdict : notes("name"))}
        />
        <Contest draft={name} />
        {was && (
          <div className="was" data-key="was">
            <div className="row">
              <History />
              <span className="grow">
                Was <strong>{was}</strong>
              </span>
              <Button
                className="button quiet small"
                title="For when every group has been deployed, or none ever had the old name"
                onClick={() => applyOrToast({ type: "forget_rename", element })}
              >
                Forget the old name
              </Button>
            </div>
            <FieldNotes {...notes("was")} />
          </div>
        )}
      </div>
      {["solution", "topic", "party", "link", "exchange", "queue"].includes(element.kind) && (
        <Description element={element} />
      )}
    </div>
  );
}

function Description({ element }: { element: Element }): ReactElement {
  const refused = useRefused();
  function read(solution: Solution): string {
    const { topics, parties, links, plain } = solution;
    const lists: Partial<Record<Element["kind"], Array<{ name: string; description: string | null }>>> = {
      topic: topics,
      party: parties,
      link: links,
      exchange: plain.exchanges,
      queue: plain.queues,
    };
    return ("name" in element ? named(lists[element.kind] ?? [], element.name) : solution)?.description ?? "";
  }
  const draft = useTextDraft(
    { element, field: "description", label: "Description", read },
    (description) => ({
      type: "describe",
      element,
      description,
    }),
  );
  return (
    <div>
      <Field label="Description" anchor="description" {...draft.verdict}>
        {(control) => (
          <textarea
            {...control}
            {...draft.input}
            {...refused}
            className="input"
            rows={2}
            placeholder="What it is for"
            onChange={({ target }) => draft.change(target.value)}
          />
        )}
      </Field>
      <Contest draft={draft} />
    </div>
  );
}
