import { Pencil } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Destination, Element, TitledBinding } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { ErrorState, LoadingState } from "../../../../components/State";
import { useEditor } from "../../editor";
import { Links, Section } from "../../inspector/Section";
import { ArgumentList } from "./ArgumentList";
import { BindingDialog } from "./BindingDialog";
import { Fate, Marked, Unlisted } from "./Fate";
import { ObjectProblems } from "./ObjectProblems";
import { useDrawn } from "./readings";

export function BindingPanel({ title }: { title: string }): ReactElement {
  const { select } = useEditor();
  const { data, error, outdated, retry } = useDrawn();
  const [editing, setEditing] = useState(false);
  const element: Element = { kind: "binding", name: title };
  const isIt = (it: TitledBinding): boolean => it.title === title;
  const marked = data?.marked_bindings.find(isIt);
  const binding = (marked ?? data?.links.flatMap((link) => link.bindings).find(isIt))?.binding;
  if (!binding && error) return <ErrorState error={error} onRetry={retry} />;
  if (!data || (!binding && outdated && !editing)) return <LoadingState>Reading the binding</LoadingState>;

  function end(kind: Destination, name: string): ReactElement {
    const node = data?.nodes.find((it) => it.kind === kind && it.name === name);
    return (
      <Links
        kind={kind}
        links={[{ name, note: node?.standing === "missing" ? "missing" : node?.type }]}
        empty=""
      />
    );
  }

  if (!binding) return <Unlisted kind="binding" />;
  return (
    <>
      {marked && <Marked element={element} />}
      <ObjectProblems element={element} />
      <Section title="From">{end("exchange", binding.source)}</Section>
      <Section title="To">{end(binding.destination_type, binding.destination)}</Section>
      <Section
        title="Matches"
        anchor="key"
        action={
          !marked && (
            <Button className="button plain small" icon={Pencil} onClick={() => setEditing(true)}>
              Change…
            </Button>
          )
        }
      >
        <dl className="settings">
          <div>
            <dt>Routing key</dt>
            <dd className={binding.routing_key ? "mono" : "muted"}>{binding.routing_key || "empty"}</dd>
          </div>
        </dl>
        {binding.arguments.length > 0 && <ArgumentList rows={binding.arguments} />}
      </Section>
      <Fate element={element} marked={marked !== undefined} />
      {editing && (
        <BindingDialog
          preset={binding}
          replaces={title}
          onSaved={(name) => select({ kind: "binding", name })}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}
