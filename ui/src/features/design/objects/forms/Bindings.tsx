import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Edit, PlainBinding } from "../../../../api/generated";
import { Button, IconButton } from "../../../../components/Button";
import { Few } from "../../../../components/Few";
import { sentence } from "../../../../components/format";
import { toastError } from "../../../../components/Toasts";
import { useEditor } from "../../editor";
import { jumpTo } from "../../inspector/jump";
import { Section } from "../../inspector/Section";
import { inWords } from "./ArgumentSection";
import { BindingDialog } from "./BindingDialog";
import { useDrawn } from "./readings";

type End = Pick<PlainBinding, "source"> | Pick<PlainBinding, "destination" | "destination_type">;
type Props = { title: string; add: string; end: End; empty: string };

/** One that is marked for deletion is not drawn, and so has no title. */
type Line = { binding: PlainBinding; title?: string };

/** The bindings at one end of an exchange or a queue. */
export function Bindings({ title, add, end, empty }: Props): ReactElement {
  const { design, apply } = useEditor();
  const { data, error } = useDrawn();
  const [editing, setEditing] = useState<{ preset: Partial<PlainBinding>; replaces?: string }>();
  const isOwn = (it: PlainBinding): boolean =>
    "source" in end
      ? it.source === end.source
      : it.destination === end.destination && it.destination_type === end.destination_type;
  const lines: Line[] = [
    ...(data?.links ?? []).flatMap(({ bindings }) => bindings.filter(({ binding }) => isOwn(binding))),
    ...design.solution.plain.bindings.filter((it) => it.remove && isOwn(it)).map((binding) => ({ binding })),
  ];
  const other = (it: PlainBinding): string => ("source" in end ? it.destination : it.source);
  const announce = (edit: Edit): void => void apply(edit, { announce: true }).catch(toastError);

  function line({ binding, title: name }: Line, index: number): ReactElement {
    const words = (
      <>
        <span className="binding-end">{other(binding)}</span>
        <span className="mono muted">{matching(binding)}</span>
      </>
    );
    if (name === undefined) {
      return (
        <li key={index} className="item" data-marked>
          <div className="item-main">
            {words}
            <span className="text-warning">To be deleted</span>
          </div>
          <Button
            className="button plain small"
            onClick={() => announce({ type: "add_binding", binding: { ...binding, remove: false } })}
          >
            Keep
          </Button>
        </li>
      );
    }
    const element = { kind: "binding", name } as const;
    return (
      <li key={name} className="item">
        <button type="button" className="item-main" onClick={() => jumpTo(design.solution.id, element, null)}>
          {words}
        </button>
        <IconButton
          icon={Pencil}
          label={`Change ${name}`}
          onClick={() => setEditing({ preset: binding, replaces: name })}
        />
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          onClick={() => announce({ type: "set_removal", element, remove: true })}
        />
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
