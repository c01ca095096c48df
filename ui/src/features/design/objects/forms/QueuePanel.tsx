import type { ReactElement } from "react";
import type { PlainQueue, QueueKind } from "../../../../api/generated";
import { FieldNotes } from "../../../../components/Field";
import { toastError } from "../../../../components/Toasts";
import { useEditor } from "../../editor";
import { Identity } from "../../inspector/Identity";
import { ArgumentSection } from "./ArgumentSection";
import { Bindings } from "./Bindings";
import { useChanging } from "./changing";
import { Fate, Marked } from "./Fate";
import { FlagField, flagsOfQueue, QueueTypeField } from "./fields";
import { ObjectProblems } from "./ObjectProblems";
import { keysOfQueue, useObjectForm } from "./readings";

export function QueuePanel({ queue }: { queue: PlainQueue }): ReactElement {
  const { apply } = useEditor();
  const form = useObjectForm();
  const { element, read, toEdit, set } = useChanging("queue", queue);

  function retype(to: QueueKind | null): void {
    if (to === null) set({ type: null });
    // The announcement names the arguments that went with the old type.
    else apply({ type: "set_queue_type", name: queue.name, to }, { announce: true }).catch(toastError);
  }

  return (
    <>
      {queue.remove && <Marked element={element} />}
      <Identity
        element={element}
        was={queue.was}
        renaming="Its messages follow it. Its consumers need the new name."
      />
      <ObjectProblems element={element} />
      <div className="section stack">
        <div>
          <QueueTypeField value={queue.type} onChange={retype} />
          <FieldNotes help="To change the type, a flag or an argument, a deployment replaces the queue. Its plan says what becomes of the messages." />
        </div>
        {flagsOfQueue(queue).map((flag) => (
          <FlagField
            key={flag}
            kind="queue"
            flag={flag}
            value={queue[flag]}
            onChange={(on) => set({ [flag]: on })}
          />
        ))}
      </div>
      <ArgumentSection
        element={element}
        field="arguments"
        known={keysOfQueue(form, queue.type)}
        read={(solution) => read(solution).arguments}
        toEdit={(rows) => toEdit({ arguments: rows })}
      />
      {!queue.remove && (
        <Bindings
          title="Gets from"
          add="Add a binding to it"
          end={{ destination_type: "queue", destination: queue.name }}
          empty="Only the default exchange, by the queue's name."
        />
      )}
      <Fate element={element} marked={queue.remove} />
    </>
  );
}
