import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { PlainBinding, TitledBinding } from "../../../../api/generated";
import { Button, IconButton } from "../../../../components/Button";
import { Few } from "../../../../components/Few";
import { sentence } from "../../../../components/format";
import { useEditor } from "../../editor";
import { jumpTo } from "../../inspector/jump";
import { Section } from "../../inspector/Section";
import { inWords } from "./ArgumentSection";
import { BindingDialog } from "./BindingDialog";
import { useDrawn } from "./readings";

type End = Pick<PlainBinding, "source"> | Pick<PlainBinding, "destination" | "destination_type">;
type Props = { title: string; add: string; end: End; empty: string };

/** The bindings at one end of an exchange or a queue. */
export function Bindings({ title, add, end, empty }: Props): ReactElement {
  const { design, applyOrToast } = useEditor();
  const { data, error } = useDrawn();
  const [editing, setEditing] = useState<{ preset: Partial<PlainBinding>; replaces?: string }>();
  const isOwn = (it: PlainBinding): boolean =>
    "source" in end
      ? it.source === end.source
      : it.destination === end.destination && it.destination_type === end.destination_type;
  const drawn = data ? [...data.links.flatMap((link) => link.bindings), ...data.marked_bindings] : [];
  const marked = new Set(data?.marked_bindings.map((it) => it.title));
  const lines = drawn.filter(({ binding }) => isOwn(binding));
  const other = (it: PlainBinding): string => ("source" in end ? it.destination : it.source);

  function line({ binding, title: name }: TitledBinding): ReactElement {
    const element = { kind: "binding", name } as const;
    const mark = (remove: boolean) => (): void => applyOrToast({ type: "set_removal", element, remove });
    return (
      <li key={name} className="item" data-marked={marked.has(name) || undefined}>
        <button type="button" className="item-main" onClick={() => jumpTo(design.solution.id, element, null)}>
          <span className="binding-end">{other(binding)}</span>
          <span className="mono muted">{matching(binding)}</span>
          {marked.has(name) && <span className="text-warning">To be deleted</span>}
        </button>
        {marked.has(name) ? (
          <Button className="button plain small" onClick={mark(false)}>
            Keep
          </Button>
        ) : (
          <>
            <IconButton
              icon={Pencil}
              label={`Change ${name}`}
              onClick={() => setEditing({ preset: binding, replaces: name })}
            />
            <IconButton icon={Trash2} label={`Delete ${name}`} onClick={mark(true)} />
          </>
        )}
      </li>
    );
  }

  return (
    <Section
      title={title}
      action={<IconButton icon={Plus} label={add} onClick={() => setEditing({ preset: end })} />}
    >
      {error && <p className="section-note">{sentence(error)}</p>}
      {data && lines.length === 0 && <p className="section-note">{empty}</p>}
      <Few
        className="bindings"
        label="bindings"
        items={lines}
        text={({ binding }) => `${other(binding)} ${matching(binding)}`}
      >
        {line}
      </Few>
      {editing && <BindingDialog {...editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function matching({ routing_key, arguments: rows }: PlainBinding): string {
  return [routing_key, rows.length > 0 && inWords(rows)].filter(Boolean).join(" · ");
}
