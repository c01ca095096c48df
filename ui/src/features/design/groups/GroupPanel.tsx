import { X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useAction } from "../../../api/action";
import { hasBroker, refreshBroker } from "../../../api/broker";
import type { Edit, Element, Group, GroupSettings, Override } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button, IconButton } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { FieldNotes } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { useCheck } from "../check";
import { Contest } from "../drafts/Contest";
import { useHeld } from "../drafts/held";
import { useEditor } from "../editor";
import { Identity } from "../inspector/Identity";
import { named, useNotes } from "../inspector/lookup";
import { Section } from "../inspector/Section";
import { compareTransport } from "../transport/Comparison";
import { ConnectionTest } from "./ConnectionTest";
import { GroupFields } from "./GroupFields";
import { differences, merged, withTopics } from "./settings";
import "./groups.css";

/** Settings are saved together: half of a change of broker would connect to the wrong one. */
export function GroupPanel({ group }: { group: Group }): ReactElement {
  const { name } = group;
  const { design, applyOrToast } = useEditor();
  const element: Element = { kind: "group", name };
  const defaults = useReading("group.defaults", {}).data;
  const notes = useNotes(element);
  const [password, setPassword] = useState("");
  const draft = useHeld({
    element,
    field: "settings",
    label: "Settings",
    read: ({ groups }) => (named(groups, name) ?? group).settings,
    text: differences,
    merge: merged,
  });
  const toEdit = (settings: GroupSettings): Edit =>
    withTopics({ type: "set_group", name, settings }, design.solution.topics);
  const isReady = draft.dirty && draft.theirs === null;
  const verdict = useCheck(isReady ? toEdit(draft.value) : null);
  const saving = useAction();

  return (
    <>
      <Identity element={element} />
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady) void saving.run(() => draft.save(toEdit).then(() => void refreshBroker()));
        }}
      >
        <Section title="Broker" anchor="settings">
          <div className="stack group-fields">
            {defaults && (
              <GroupFields
                settings={draft.value}
                defaults={defaults}
                notes={notes}
                onChange={(settings) => {
                  saving.clear();
                  draft.change(settings);
                }}
              />
            )}
            {!draft.dirty &&
              !hasBroker(group.settings) &&
              notes("servers").error &&
              design.solution.topics.length > 0 && (
                <Button onClick={() => applyOrToast(toEdit(group.settings))}>
                  Put every topic in memory
                </Button>
              )}
          </div>
        </Section>
        {hasBroker(draft.value) && (
          <Section title="Connection">
            <ConnectionTest
              settings={draft.value}
              saved={draft.dirty ? null : name}
              password={password}
              onPassword={setPassword}
              help="Leave it empty to use the one that Harebell has. It is never part of the solution."
            />
          </Section>
        )}
        {draft.dirty && (
          <div className="save-bar">
            <Contest draft={draft} />
            <FieldNotes
              {...verdict}
              error={
                saving.error && saving.error.code !== "conflict" ? sentence(saving.error) : verdict.error
              }
            />
            <div className="form-actions">
              <span className="grow muted">Not saved yet</span>
              <Button onClick={draft.discard}>Revert</Button>
              <Button type="submit" tone="primary" busy={saving.busy} disabled={!isReady}>
                Save
              </Button>
            </div>
          </div>
        )}
      </form>
      <Overrides group={group} />
    </>
  );
}

function Overrides({ group: { name, overrides } }: { group: Group }): ReactElement {
  const { applyOrToast } = useEditor();

  function clear({ topic, transport }: Override): void {
    const edits = Object.keys(transport).map(
      (key): Edit => ({ type: "set_transport", topic, group: name, key, value: null }),
    );
    applyOrToast({ type: "batch", edits });
  }

  return (
    <Section title="Transport overrides" anchor="topics">
      {overrides.length === 0 && <p className="section-note">None. They are set in a topic's transport.</p>}
      <Few label="topics" items={overrides} text={({ topic }) => topic}>
        {(override) => (
          <li key={override.topic} className="item" data-key={`topics.${override.topic}`}>
            <button type="button" className="item-main" onClick={() => compareTransport(override.topic)}>
              {override.topic}
              {Object.entries(override.transport).map(([key, value]) => (
                <span key={key} className="override mono muted">
                  {key} = {value}
                </span>
              ))}
            </button>
            <IconButton
              icon={X}
              label={`Clear the overrides of ${override.topic}`}
              onClick={() => clear(override)}
            />
          </li>
        )}
      </Few>
    </Section>
  );
}
