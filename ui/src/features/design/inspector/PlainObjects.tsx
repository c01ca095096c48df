import { Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Plain } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { counted } from "../../../components/format";
import { useEditor } from "../editor";
import { KIND_NAMES } from "../icons";
import { AddObjectDialog, type ObjectKind } from "../objects/forms/AddObjectDialog";
import { type Link, Links, Section } from "./Section";

/** The solution's lists of plain objects. Those that are to be deleted are on no diagram, and are found here. */
export function PlainObjects({ plain }: { plain: Plain }): ReactElement | undefined {
  const { applyOrToast } = useEditor();
  const [adding, setAdding] = useState<ObjectKind | null>(null);
  const { exchanges, queues, bindings, policies } = plain;
  const all = [...exchanges, ...queues, ...bindings, ...policies];
  if (all.length === 0) return undefined;
  const marked = all.filter(({ remove }) => remove).length;

  function list<T extends { name: string; remove: boolean }>(
    kind: Exclude<ObjectKind, "binding">,
    objects: T[],
    note: (object: T) => string | null,
  ): ReactElement {
    const links = objects.map(
      (it): Link => ({ name: it.name, note: it.remove ? "to be deleted" : note(it) }),
    );
    return (
      <Section
        title={KIND_NAMES[kind].many}
        action={<IconButton icon={Plus} label={`New ${kind}`} onClick={() => setAdding(kind)} />}
      >
        <Links kind={kind} links={links} empty="None." />
      </Section>
    );
  }

  return (
    <>
      {list("exchange", exchanges, ({ type }) => type)}
      {list("queue", queues, ({ type }) => type)}
      {list("policy", policies, ({ pattern }) => pattern)}
      {marked > 0 && (
        <Section title="Marked for deletion">
          <p className="section-note">
            {counted(marked, "object")}. Forget them once every group has been deployed: where one is still on
            a broker, it then stays there.
          </p>
          <Button onClick={() => applyOrToast({ type: "forget_deleted" })}>Forget them</Button>
        </Section>
      )}
      {adding && <AddObjectDialog kind={adding} onClose={() => setAdding(null)} />}
    </>
  );
}
