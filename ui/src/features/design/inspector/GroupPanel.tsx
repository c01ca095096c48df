import { KeyRound } from "lucide-react";
import { type ReactElement, useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useAction } from "../../../api/action";
import { refreshBroker } from "../../../api/broker";
import type { Edit, Group, GroupSettings } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { FieldNotes } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { askPassword } from "../../../components/PasswordDialog";
import { useCheck } from "../check";
import { useEditor } from "../editor";
import { GroupFields } from "../GroupFields";
import { Identity } from "./Identity";
import { Links, Section } from "./Section";

/** Settings are saved together: half of a change of broker would connect to the wrong one. */
export function GroupPanel({ group }: { group: Group }): ReactElement {
  const { design, apply } = useEditor();
  const { name } = group;
  const defaults = useReading("group.defaults", {}).data;
  const slot = `${design.solution.id}/${name}`;
  const saved = JSON.stringify(group.settings);
  const draft = useDrafts((drafts) => drafts[slot]);
  const settings = draft?.base === saved ? draft.settings : group.settings;
  const edit: Edit | null = JSON.stringify(settings) === saved ? null : { type: "set_group", name, settings };
  const verdict = useCheck(edit);
  const saving = useAction();
  // Number boxes keep their own text, and start again under a new key.
  const [resets, setResets] = useState(0);

  function reset(): void {
    useDrafts.setState({ [slot]: undefined });
    saving.clear();
    setResets(resets + 1);
  }

  async function save(change: Edit): Promise<void> {
    await apply(change);
    reset();
    void refreshBroker();
  }

  return (
    <>
      <Identity element={{ kind: "group", name }} name={name} />
      <form
        onInput={saving.clear}
        onSubmit={(event) => {
          event.preventDefault();
          if (edit) void saving.run(() => save(edit));
        }}
      >
        <Section title="Broker">
          <div className="stack group-fields" key={`${resets} ${saved}`}>
            {defaults && (
              <GroupFields
                settings={settings}
                defaults={defaults}
                onChange={(next) => useDrafts.setState({ [slot]: { base: saved, settings: next } })}
              />
            )}
          </div>
        </Section>
        {edit && (
          <div className="save-bar">
            <FieldNotes {...verdict} error={saving.error ? sentence(saving.error) : verdict.error} />
            <div className="form-actions">
              <span className="grow muted">Not saved yet</span>
              <Button onClick={reset}>Revert</Button>
              <Button type="submit" tone="primary" busy={saving.busy}>
                Save
              </Button>
            </div>
          </div>
        )}
      </form>
      {!group.settings.local && (
        <Section title="Password">
          <p className="section-note">Tried on the saved servers, then kept in the system keychain.</p>
          <Button
            icon={KeyRound}
            disabled={edit !== null}
            onClick={() => askPassword({ solution: design.solution.id, group: name })}
          >
            Set the password…
          </Button>
        </Section>
      )}
      <Section title="Transport overrides">
        <Links
          kind="topic"
          links={group.overrides.map(({ topic, transport }) => ({
            name: topic,
            note: Object.keys(transport).join(", "),
          }))}
          empty="None. They are set in a topic's transport."
        />
      </Section>
    </>
  );
}

/** `base` is what was saved when the draft began. A draft of older settings would undo what came since. */
type Drafts = Record<string, { base: string; settings: GroupSettings } | undefined>;

const useDrafts = create<Drafts>()(persist(() => ({}), { name: "harebell.group-drafts" }));
