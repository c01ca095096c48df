import type { ReactElement } from "react";
import type { PlainPolicy } from "../../../../api/generated";
import { NumberField, TextField } from "../../../../components/Field";
import { useAutosave, useTextDraft } from "../../drafts/autosave";
import { Contest } from "../../drafts/Contest";
import { Identity } from "../../inspector/Identity";
import { Links, Section } from "../../inspector/Section";
import { ArgumentSection } from "./ArgumentSection";
import { type Changing, useChanging } from "./changing";
import { Fate, Marked } from "./Fate";
import { ApplyToField, PATTERN_HELP, PRIORITY_HELP } from "./fields";
import { ObjectProblems } from "./ObjectProblems";
import { useDrawn, useObjectForm } from "./readings";

export function PolicyPanel({ policy }: { policy: PlainPolicy }): ReactElement {
  const { policy_keys } = useObjectForm();
  const changing = useChanging("policy", policy);
  const { element, read, toEdit, set } = changing;
  const pattern = useTextDraft(
    { element, field: "pattern", label: "Pattern", read: (solution) => read(solution).pattern },
    (pattern) => toEdit({ pattern }),
  );
  return (
    <>
      {policy.remove && <Marked element={element} />}
      <Identity element={element} renaming="The policy of the old name is marked for deletion." />
      <ObjectProblems element={element} />
      <div className="section stack">
        <div>
          <TextField
            label="Pattern"
            anchor="pattern"
            className="input mono"
            help={PATTERN_HELP}
            {...pattern.input}
            {...pattern.verdict}
          />
          <Contest draft={pattern} />
        </div>
        <ApplyToField value={policy.apply_to} onChange={(apply_to) => set({ apply_to })} />
        <Priority {...changing} />
      </div>
      <ArgumentSection
        element={element}
        field="definition"
        known={policy_keys}
        read={(solution) => read(solution).definition}
        toEdit={(definition) => toEdit({ definition })}
      />
      {!policy.remove && <Governed policy={policy.name} />}
      <Fate element={element} marked={policy.remove} />
    </>
  );
}

function Priority({ element, read, toEdit }: Changing<PlainPolicy>): ReactElement {
  const draft = useAutosave(
    {
      element,
      field: "priority",
      label: "Priority",
      read: (solution) => read(solution).priority,
      text: (value) => `${value}`,
    },
    (priority) => toEdit({ priority }),
  );
  return (
    <form
      onBlur={draft.save}
      onSubmit={(event) => {
        event.preventDefault();
        draft.save();
      }}
    >
      <NumberField
        label="Priority"
        anchor="priority"
        help={PRIORITY_HELP}
        error={draft.refusal}
        value={draft.value}
        onChange={draft.change}
      />
      <Contest draft={draft} />
    </form>
  );
}

function Governed({ policy }: { policy: string }): ReactElement | undefined {
  const nodes = useDrawn().data?.nodes.filter((it) => it.policy === policy && it.standing === "listed");
  if (!nodes) return undefined;
  const kinds = (["exchange", "queue"] as const).filter((kind) => nodes.some((it) => it.kind === kind));
  return (
    <Section title="In force on">
      {kinds.length === 0 && (
        <p className="section-note">None of the solution's plain exchanges and queues.</p>
      )}
      {kinds.map((kind) => (
        <Links
          key={kind}
          kind={kind}
          empty=""
          links={nodes.filter((it) => it.kind === kind).map(({ name, type }) => ({ name, note: type }))}
        />
      ))}
    </Section>
  );
}
