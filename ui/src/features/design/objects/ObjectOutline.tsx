import { type ReactElement, useState } from "react";
import type { Command } from "../../../components/commands";
import { type Addable, AddDialog } from "../AddDialog";
import { useDock } from "../dock/tabs";
import { useEditor } from "../editor";
import { showMode } from "../modes";
import { Outline } from "../outline/Outline";

/** The outline of the whole solution, beside its objects. */
export function ObjectOutline({ actions }: { actions: Command[] }): ReactElement {
  const { id } = useEditor().design.solution;
  const [adding, setAdding] = useState<Addable | null>(null);

  function add(kind: Addable | "test"): void {
    if (kind === "test") {
      // A routing test is saved from the simulator of topics.
      useDock.setState({ tab: "simulator", open: true });
      showMode(id, "topics");
    } else setAdding(kind);
  }

  return (
    <>
      <Outline actions={actions} onAdd={add} />
      {adding && <AddDialog kind={adding} onClose={() => setAdding(null)} />}
    </>
  );
}
