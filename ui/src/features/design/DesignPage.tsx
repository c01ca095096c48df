import { Plus, Redo2, Undo2, Workflow } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../api/client";
import type { DesignView } from "../../api/generated";
import { Button, IconButton } from "../../components/Button";
import { Page } from "../../components/Page";
import { EmptyState } from "../../components/State";
import { useShortcut } from "../../components/shortcuts";
import { type Addable, AddDialog } from "./AddDialog";
import { Diagram } from "./diagram/Diagram";
import { EditorContext, useNewEditor } from "./editor";
import { Inspector } from "./inspector/Inspector";
import { Problems } from "./Problems";
import "./design.css";

type Props = { design: DesignView; target: Target | null; onShowFailed: (party: string) => void };

export function DesignPage({ design, target, onShowFailed }: Props): ReactElement {
  const editor = useNewEditor(design, target?.group ?? null);
  const [adding, setAdding] = useState<Addable | null>(null);
  const { topics, parties } = design.solution;
  const [undo, redo] = [editor.history.undo.at(-1), editor.history.redo.at(-1)];
  useShortcut("z", () => editor.travel("undo"), { whileTyping: false });
  useShortcut("z", () => editor.travel("redo"), { whileTyping: false, shift: true });

  const tools = (
    <>
      <span className="grow" />
      <IconButton
        icon={Undo2}
        label={undo ? `Undo: ${undo.summary}` : "Undo"}
        disabled={!undo}
        onClick={() => editor.travel("undo")}
      />
      <IconButton
        icon={Redo2}
        label={redo ? `Redo: ${redo.summary}` : "Redo"}
        disabled={!redo}
        onClick={() => editor.travel("redo")}
      />
      <Button icon={Plus} onClick={() => setAdding("topic")}>
        Add topic
      </Button>
      <Button icon={Plus} onClick={() => setAdding("party")}>
        Add party
      </Button>
    </>
  );
  const begin = (
    <Button tone="primary" icon={Plus} onClick={() => setAdding("topic")}>
      Add the first topic
    </Button>
  );

  return (
    <EditorContext value={editor}>
      <Page title="Design" tools={tools}>
        {topics.length + parties.length > 0 ? (
          <Diagram target={target} onShowFailed={onShowFailed} />
        ) : (
          <EmptyState icon={Workflow} tone="accent" title="Who sends what to whom?" actions={begin}>
            A topic is a kind of message, such as Orders. A party is an application that sends or receives it.
            Harebell derives the exchanges and queues from those.
          </EmptyState>
        )}
        <Problems />
      </Page>
      <Inspector onAdd={setAdding} />
      {adding && <AddDialog kind={adding} onClose={() => setAdding(null)} />}
    </EditorContext>
  );
}
