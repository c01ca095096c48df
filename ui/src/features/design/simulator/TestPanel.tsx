import { Route } from "lucide-react";
import type { ReactElement } from "react";
import type { Element, RoutingTest } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { FieldNotes } from "../../../components/Field";
import { fullStop } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { useAutosave } from "../drafts/autosave";
import { Contest } from "../drafts/Contest";
import { newest } from "../drafts/held";
import { useEditor } from "../editor";
import { Identity } from "../inspector/Identity";
import { named } from "../inspector/lookup";
import { Section } from "../inspector/Section";
import { Expected } from "./Expected";
import { useTestResults } from "./results";
import { useBench } from "./sample";
import "./simulator.css";

const SHOWN_BODY_LENGTH = 2000;

export function TestPanel({ test }: { test: RoutingTest }): ReactElement {
  const { design } = useEditor();
  const { name, sample, group } = test;
  const element: Element = { kind: "test", name };
  const { load } = useBench();
  const result = named(useTestResults().data?.tests ?? [], name);
  const expected = useAutosave(
    {
      element,
      field: "receivers",
      label: "Expected receivers",
      read: ({ tests }) => named(tests, name)?.receivers ?? [],
      text: (receivers) => receivers.join(", ") || "nobody",
    },
    (receivers) => ({
      type: "set_test",
      test: { ...(named(newest(design).solution.tests, name) ?? test), receivers },
    }),
  );
  const facts = [
    ["Topic", sample.topic],
    ["Sender", sample.sender ?? "anyone"],
    ["Group", group ?? "any"],
    ...Object.entries(sample.headers).map(([header, value]) => [`Header ${header}`, value]),
    ...Object.entries(sample.properties),
  ];
  const open = (
    <Button className="button plain small" needs={null} icon={Route} onClick={() => load(test)}>
      Edit in the simulator
    </Button>
  );

  return (
    <>
      <Identity element={element} />
      {result && (
        <div className="section stack">
          <Notice tone={result.passed ? "good" : "bad"} title={result.passed ? "Passes" : "Fails"}>
            {result.problem && <p>{fullStop(result.problem)}</p>}
          </Notice>
        </div>
      )}
      <Section title="Sample" anchor="sample" action={open}>
        <dl className="settings">
          {facts.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd className="mono">{value}</dd>
            </div>
          ))}
        </dl>
        {sample.body !== "" && (
          <pre className="sample-body mono">
            {sample.body.slice(0, SHOWN_BODY_LENGTH)}
            {sample.body.length > SHOWN_BODY_LENGTH && "…"}
          </pre>
        )}
      </Section>
      <Section title="Should reach" anchor="receivers">
        {result && (
          <Expected expected={expected.value} actual={result.receivers ?? []} onChange={expected.commit} />
        )}
        <FieldNotes error={expected.refusal} />
        <Contest draft={expected} />
      </Section>
    </>
  );
}
