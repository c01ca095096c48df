import { Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Edit, Plain } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { LongList } from "../../../../components/LongList";
import { useEditor } from "../../editor";
import { ELEMENT_ICONS } from "../../icons";
import type { PlainElement } from "../../selection";
import { termsOf } from "../words";

type Deletion = { kind: PlainElement["kind"]; text: string; keep: Edit };

export function deletionsOf({ exchanges, queues, bindings, policies }: Plain): Deletion[] {
  const marked = (kind: Deletion["kind"], list: Array<{ name: string; remove: boolean }>): Deletion[] =>
    list
      .filter(({ remove }) => remove)
      .map(({ name }) => ({
        kind,
        text: name,
        keep: { type: "set_removal", element: { kind, name }, remove: false },
      }));
  // Only the engine can spell a binding's title. Added again, it takes the place of the marked one.
  const unbound = bindings
    .filter(({ remove }) => remove)
    .map((binding): Deletion => {
      const terms = termsOf(binding);
      return {
        kind: "binding",
        text: `${binding.source} → ${binding.destination}${terms && ` (${terms})`}`,
        keep: { type: "add_binding", binding: { ...binding, remove: false } },
      };
    });
  return [
    ...marked("exchange", exchanges),
    ...marked("queue", queues),
    ...unbound,
    ...marked("policy", policies),
  ];
}

/** What is marked for deletion, and so has no card. */
export function Deletions({ deletions }: { deletions: Deletion[] }): ReactElement {
  const { applyOrToast } = useEditor();

  function line({ kind, text, keep }: Deletion): ReactElement {
    const Icon = ELEMENT_ICONS[kind];
    return (
      <div className="object-row">
        <Icon className="muted" />
        <strong className="truncate">{text}</strong>
        <span className="grow muted">{kind}</span>
        <Button
          className="button plain small"
          icon={Undo2}
          aria-label={`Keep ${kind} ${text}`}
          // The second click of a double click would land on the next row's button.
          onClick={({ detail }) => detail < 2 && applyOrToast(keep)}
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
        <Button className="button plain small" onClick={() => applyOrToast({ type: "forget_deleted" })}>
          Forget them
        </Button>
      </div>
    </>
  );
}
