import { Pencil, Tag } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { useAction } from "../../../api/action";
import type { Direction, Edit, Element, Solution, Subscription } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { Field, FieldNotes, Select, TextField } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { useCheck } from "../check";
import { ConditionDialog } from "../conditions/ConditionDialog";
import { conditionText, whenText } from "../conditions/conditionText";
import { BLANK, isSendable } from "../conditions/tree";
import { Contest } from "../drafts/Contest";
import { useHeld } from "../drafts/held";
import { same } from "../drafts/store";
import { useEditor } from "../editor";
import { named } from "../inspector/lookup";
import { fieldsOf } from "./fields";
import { PatternPicker } from "./PatternPicker";

type Props = {
  party: string;
  direction: Direction;
  field: string;
  takesFocus: boolean;
  onEdit: () => void;
  onClose: () => void;
};

// No name starts with an underscore.
const INLINE = "_inline";
const NONE: Subscription = { topic: "", when: null };

export function SubscriptionForm({
  party,
  direction,
  field,
  takesFocus,
  onEdit,
  onClose,
}: Props): ReactElement {
  const { solution } = useEditor().design;
  const element: Element = { kind: "party", name: party };
  const listIn = (it: Solution, way = direction): Subscription[] => named(it.parties, party)?.[way] ?? [];
  const indexIn = (it: Solution): number => fieldsOf(listIn(it), direction).indexOf(field);
  const draft = useHeld({
    element,
    field,
    label: direction === "send" ? "Sends" : "Receives",
    read: (it) => listIn(it)[indexIn(it)] ?? NONE,
    text: (it) => (it === NONE ? "removed" : `${it.topic}${it.when ? ` if ${whenText(it.when)}` : ""}`),
  });
  const { topic, when } = draft.value;
  const [both, setBoth] = useState(false);
  const [building, setBuilding] = useState<"rows" | "name">();
  const [name, setName] = useState("");
  const saving = useAction();
  const other = direction === "send" ? "receive" : "send";
  const hasOther = listIn(solution, other).some((it) => same(it, draft.value));
  const inline = when?.kind === "inline" ? when.condition : null;
  const isReady =
    topic.trim() !== "" && draft.theirs === null && (!inline || (isSendable(inline) && !same(inline, BLANK)));
  const form = useRef<HTMLFormElement>(null);
  // A look at the other choices must not cost the rows that were written.
  const lastInline = useRef(BLANK);

  useEffect(() => {
    if (takesFocus) form.current?.scrollIntoView({ block: "nearest" });
  }, [takesFocus]);

  function toEdit(subscription: Subscription, current: Solution, naming = ""): Edit {
    const edits: Edit[] = [];
    if (naming !== "" && subscription.when?.kind === "inline") {
      edits.push({ type: "add_condition", name: naming, condition: subscription.when.condition });
      subscription = { ...subscription, when: { kind: "named", name: naming } };
    }
    const [index, place] = [indexIn(current), { party, direction, subscription }];
    edits.push(
      index < 0 ? { type: "add_subscription", ...place } : { type: "set_subscription", ...place, index },
    );
    if (both && !hasOther) edits.push({ type: "add_subscription", ...place, direction: other });
    return edits.length === 1 ? (edits[0] as Edit) : { type: "batch", edits };
  }

  const verdict = useCheck(
    isReady && draft.dirty && !building ? toEdit(draft.value, solution) : null,
    element,
  );
  const nameVerdict = useCheck(
    name.trim() ? { type: "add_condition", name: name.trim(), condition: BLANK } : null,
  );

  function change(part: Partial<Subscription>): void {
    onEdit();
    saving.clear();
    draft.change({ ...draft.value, ...part });
  }

  async function save(naming?: string): Promise<void> {
    await draft.save((value, current) => toEdit(value, current, naming), { always: true });
    onClose();
  }

  function choose(choice: string): void {
    if (inline) lastInline.current = inline;
    if (choice === INLINE) change({ when: { kind: "inline", condition: lastInline.current } });
    else change({ when: choice === "" ? null : { kind: "named", name: choice } });
  }

  function cancel(): void {
    draft.discard();
    onClose();
  }

  return (
    <form
      ref={form}
      className="subscription-form stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady && !saving.busy) void saving.run(save);
      }}
    >
      <PatternPicker pattern={topic} takesFocus={takesFocus} onChange={(text) => change({ topic: text })} />
      <Field
        label="Condition"
        help={
          when &&
          (direction === "send" ? "What does not meet it is refused." : "What does not meet it is skipped.")
        }
      >
        {(control) => (
          <Select
            {...control}
            value={when?.kind === "named" ? when.name : when ? INLINE : ""}
            onChange={choose}
          >
            <option value="">None: every message</option>
            <option value={INLINE}>Write one here…</option>
            {when?.kind === "named" && !named(solution.conditions, when.name) && <option>{when.name}</option>}
            {solution.conditions.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        )}
      </Field>
      {inline && (
        <div className="inline-condition">
          {!same(inline, BLANK) && <p className="mono">{conditionText(inline)}</p>}
          <div className="row">
            <Button className="button plain small" icon={Pencil} onClick={() => setBuilding("rows")}>
              {same(inline, BLANK) ? "Write rows…" : "Edit rows…"}
            </Button>
            <Button className="button quiet small" icon={Tag} onClick={() => setBuilding("name")}>
              Name it to reuse…
            </Button>
          </div>
        </div>
      )}
      {!hasOther && (
        <label className="row">
          <input type="checkbox" checked={both} onChange={({ target }) => setBoth(target.checked)} />
          Let it {other} these too
        </label>
      )}
      <FieldNotes
        warning={verdict.warning}
        error={saving.error && isReady ? sentence(saving.error) : verdict.error}
      />
      {!building && <Contest draft={draft} />}
      <div className="form-actions">
        <Button onClick={cancel}>Cancel</Button>
        <Button type="submit" tone="primary" busy={saving.busy} disabled={!isReady}>
          {draft.saved === NONE ? "Add" : "Save"}
        </Button>
      </div>
      {building && inline && (
        <ConditionDialog
          title={`When ${party} ${direction}s ${topic || "it"}`}
          action="Save subscription"
          dismiss="Back"
          condition={inline}
          ready={isReady && !nameVerdict.error}
          onChange={(condition) => change({ when: { kind: "inline", condition } })}
          onSubmit={() => save(name.trim())}
          onClose={() => setBuilding(undefined)}
          footing={
            <TextField
              label="Name"
              placeholder="None"
              help="With a name, other subscriptions can use it too."
              autoFocus={building === "name"}
              value={name}
              onChange={setName}
              {...nameVerdict}
            />
          }
        >
          <Contest draft={draft} />
        </ConditionDialog>
      )}
    </form>
  );
}
