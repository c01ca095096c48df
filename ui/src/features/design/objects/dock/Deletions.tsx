import { Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import type { ObjectGraph, Plain } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { LongList } from "../../../../components/LongList";
import { useEditor } from "../../editor";
import { ELEMENT_ICONS } from "../../icons";
import type { PlainElement } from "../../selection";

export function deletionsOf({ exchanges, queues, policies }: Plain, graph: ObjectGraph): PlainElement[] {
  const marked = (
    kind: PlainElement["kind"],
    list: Array<{ name: string; remove: boolean }>,
  ): PlainElement[] => list.filter(({ remove }) => remove).map(({ name }) => ({ kind, name }));
  const bindings = graph.marked_bindings.map(({ title, binding }) => ({
    name: title,
    remove: binding.remove,
  }));
  return [
    ...marked("exchange", exchanges),
    ...marked("queue", queues),
    ...marked("binding", bindings),
    ...marked("policy", policies),
  ];
}

/** What is marked for deletion, and so has no card. */
export function Deletions({ deletions }: { deletions: PlainElement[] }): ReactElement {
  const { applyOrToast } = useEditor();

  function line(element: PlainElement): ReactElement {
    const { kind, name } = element;
    const Icon = ELEMENT_ICONS[kind];
    return (
      <div className="object-row">
        <Icon className="muted" />
        <strong className="truncate">{name}</strong>
        <span className="grow muted">{kind}</span>
        <Button
          needs="design"
          className="button plain small"
          icon={Undo2}
          aria-label={`Keep ${kind} ${name}`}
          // The second click of a double click would land on the next row's button.
          onClick={({ detail }) =>
            detail < 2 && applyOrToast({ type: "set_removal", element, remove: false })
          }
        >
          Keep
        </Button>
      </div>
    );
  }

  return (
    <>
      <LongList label="To delete" items={deletions} rowHeight={30}>
        {line}
      </LongList>
      <div className="dock-note row">
        <p className="grow">
          Each deployment deletes these from its broker. Forget them once every group has been deployed.
        </p>
        <Button
          needs="design"
          className="button plain small"
          onClick={() => applyOrToast({ type: "forget_deleted" })}
        >
          Forget them
        </Button>
      </div>
    </>
  );
}
