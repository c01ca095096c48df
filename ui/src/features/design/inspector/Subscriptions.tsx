import { Funnel, Plus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useAction } from "../../../api/action";
import type { Direction, Edit, Party, Subscription, When } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button, IconButton } from "../../../components/Button";
import { Field, Select } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { Suggest } from "../../../components/Suggest";
import { useCheck } from "../check";
import { useEditor } from "../editor";
import { conditionText } from "./conditionText";
import { Section } from "./Section";

export function Subscriptions({ party, direction }: { party: Party; direction: Direction }): ReactElement {
  const { applyOrToast } = useEditor();
  const list = party[direction];
  // Subscriptions are addressed by index, so a form must not outlive a change to the list.
  const version = JSON.stringify(list);
  const [form, setForm] = useState<{ at: number | "new"; version: string }>();
  const open = form?.version === version ? form.at : undefined;
  const close = (): void => setForm(undefined);
  const place = { party: party.name, direction };
  const add = (
    <IconButton
      icon={Plus}
      label={`Add a topic to ${direction}`}
      onClick={() => setForm({ at: "new", version })}
    />
  );

  return (
    <Section title={direction === "send" ? "Sends" : "Receives"} action={add}>
      <ul>
        {list.map((saved, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the engine, too, knows a subscription by its index
          <li key={index}>
            {open === index ? (
              <Form
                saved={saved}
                toEdit={(subscription) => ({ type: "set_subscription", ...place, index, subscription })}
                onClose={close}
              />
            ) : (
              <div className="item">
                <button
                  type="button"
                  className="subscription"
                  title="Edit"
                  onClick={() => setForm({ at: index, version })}
                >
                  <span className="mono">{saved.topic}</span>
                  {saved.when && (
                    <span className="subscription-when">
                      <Funnel /> if{" "}
                      {saved.when.kind === "named" ? saved.when.name : conditionText(saved.when.condition)}
                    </span>
                  )}
                </button>
                <IconButton
                  icon={X}
                  label={`Remove ${saved.topic}`}
                  onClick={() => applyOrToast({ type: "remove_subscription", ...place, index })}
                />
              </div>
            )}
          </li>
        ))}
      </ul>
      {open === "new" && (
        <Form
          toEdit={(subscription) => ({ type: "add_subscription", ...place, subscription })}
          onClose={close}
        />
      )}
      {open !== "new" && list.length === 0 && <p className="section-note">Nothing yet.</p>}
    </Section>
  );
}

type FormProps = { saved?: Subscription; toEdit: (subscription: Subscription) => Edit; onClose: () => void };

// No name starts with an underscore.
const INLINE = "_inline";

function Form({ saved, toEdit, onClose }: FormProps): ReactElement {
  const { design, apply } = useEditor();
  const { id, conditions } = design.solution;
  const patterns = useReading("design.patterns", { solution: id }, { version: design.revision }).data
    ?.patterns;
  const [topic, setTopic] = useState(saved?.topic ?? "");
  const [when, setWhen] = useState<When | null>(saved?.when ?? null);
  const saving = useAction();
  const edit = topic.trim() === "" ? null : toEdit({ topic: topic.trim(), when });
  const verdict = useCheck(edit);
  const inline = saved?.when?.kind === "inline" ? saved.when : null;

  function choose(choice: string): void {
    if (choice === INLINE) setWhen(inline);
    else setWhen(choice === "" ? null : { kind: "named", name: choice });
  }

  return (
    <form
      className="subscription-form stack"
      onInput={saving.clear}
      onSubmit={(event) => {
        event.preventDefault();
        if (edit) void saving.run(() => apply(edit).then(onClose));
      }}
    >
      <Field
        label="Topic pattern"
        help="* stands for one level, and # for any number."
        warning={verdict.warning}
        error={saving.error ? sentence(saving.error) : verdict.error}
      >
        {(control) => (
          <Suggest {...control} autoFocus value={topic} suggestions={patterns ?? []} onChange={setTopic} />
        )}
      </Field>
      {(conditions.length > 0 || inline) && (
        <Field label="Condition">
          {(control) => (
            <Select
              {...control}
              value={when?.kind === "inline" ? INLINE : (when?.name ?? "")}
              onChange={choose}
            >
              <option value="">None: every message</option>
              {inline && <option value={INLINE}>{conditionText(inline.condition)}</option>}
              {conditions.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </Select>
          )}
        </Field>
      )}
      <div className="form-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" tone="primary" busy={saving.busy} disabled={!edit}>
          {saved ? "Save" : "Add"}
        </Button>
      </div>
    </form>
  );
}
