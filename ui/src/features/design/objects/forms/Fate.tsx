// The two ways in which a plain object can go: off the brokers, or only off the list.

import { Trash2, Undo2, Unlink } from "lucide-react";
import type { ReactElement } from "react";
import type { Element } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { counted } from "../../../../components/format";
import { Notice } from "../../../../components/Notice";
import { toastError } from "../../../../components/Toasts";
import { useEditor } from "../../editor";
import { Section } from "../../inspector/Section";

export function Marked({ element }: { element: Element }): ReactElement {
  const { applyOrToast } = useEditor();
  const keep = (
    <Button icon={Undo2} onClick={() => applyOrToast({ type: "set_removal", element, remove: false })}>
      Keep
    </Button>
  );
  return (
    <div className="marked">
      <Notice tone="warning" title="To be deleted" actions={keep}>
        <p>The next deployment to each group deletes this {element.kind}, unless you keep it.</p>
      </Notice>
    </div>
  );
}

export function Fate({ element, marked }: { element: Element; marked: boolean }): ReactElement {
  const { design, apply, applyOrToast, select } = useEditor();
  const { kind } = element;
  const name = "name" in element && element.name;
  const bindings = design.solution.plain.bindings.filter(
    (it) =>
      !it.remove &&
      ((kind === "exchange" && it.source === name) ||
        (kind === it.destination_type && it.destination === name)),
  ).length;
  const along = bindings > 0 ? `, with ${counted(bindings, "binding")}` : "";
  const mark = (): void => applyOrToast({ type: "set_removal", element, remove: true });

  async function forget(): Promise<void> {
    await apply({ type: "remove", element });
    select({ kind: "solution" });
  }

  return (
    <Section title="Remove">
      <div className="fates">
        {!marked && (
          <div>
            <Button icon={Trash2} onClick={mark}>
              Delete from the brokers
            </Button>
            <p className="section-note">
              The next deployment deletes it{along}.
              {kind === "queue" && " Its plan says how many messages the queue holds."}
            </p>
          </div>
        )}
        <div>
          <Button icon={Unlink} onClick={() => forget().catch(toastError)}>
            Stop managing
          </Button>
          <p className="section-note">
            Takes it out of the solution{along}. Where it is on a broker, it stays.
          </p>
        </div>
      </div>
    </Section>
  );
}

/** An undo, or an edit elsewhere, may take an object away while it is selected. */
export function Unlisted({ kind }: { kind: Element["kind"] }): ReactElement {
  return <p className="section stack muted">The solution does not list this {kind}.</p>;
}
