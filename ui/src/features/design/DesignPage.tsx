import { CircleAlert, History, PanelLeft, Plus, Redo2, Route, Undo2, X } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import type { Target } from "../../api/client";
import type { DesignView } from "../../api/generated";
import { Button, IconButton } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { Page } from "../../components/Page";
import { type Addable, AddDialog } from "./AddDialog";
import { DRAWING, useActions } from "./actions";
import type { Span } from "./current";
import { useDesk, usePanes } from "./desk";
import { Diagram } from "./diagram/Diagram";
import { Dock } from "./dock/Dock";
import { openDock } from "./dock/tabs";
import { EditorContext, useNewEditor } from "./editor";
import { ELEMENT_ICONS } from "./icons";
import { Inspector } from "./inspector/Inspector";
import { Outline } from "./outline/Outline";
import { HistoryDialog } from "./revisions/HistoryDialog";
import { News } from "./revisions/News";
import { SearchBox } from "./SearchBox";
import { SelectionPanel } from "./SelectionPanel";
import { useSelected } from "./selection";
import "./design.css";

type Props = { design: DesignView; target: Target | null };

export function DesignPage({ design, target }: Props): ReactElement {
  const editor = useNewEditor(design, target?.group ?? null);
  const selected = useSelected(design.solution);
  const actions = useActions(editor, selected);
  const [adding, setAdding] = useState<Addable | null>(null);
  const [compared, setCompared] = useState<Span | null>(null);
  const outlineIsOpen = usePanes((panes) => panes.outline);
  const outlineIsNeeded = useDesk(({ query, renaming }) => query !== "" || renaming?.on === "outline");
  const [undo, redo] = [editor.history.undo.at(-1), editor.history.redo.at(-1)];
  const showHistory = (): void => setCompared({ from: design.revision - 1, to: design.revision });
  const toggleOutline = (): void => void usePanes.setState({ outline: !outlineIsOpen });
  useEffect(() => () => useDesk.setState(useDesk.getInitialState()), []);

  function stepBack(): void {
    const { query, focus } = useDesk.getState();
    if (query) useDesk.setState({ query: "" });
    else if (focus) useDesk.setState({ focus: null });
    else editor.select({ kind: "solution" });
  }

  const section = "Design";
  useCommands([
    ...actions,
    {
      section: "Selection",
      title: "Clear search, focus or selection",
      icon: X,
      keys: ["escape"],
      within: DRAWING,
      run: stepBack,
    },
    { section, title: "New condition…", icon: ELEMENT_ICONS.condition, run: () => setAdding("condition") },
    { section, title: "New deployment group…", icon: ELEMENT_ICONS.group, run: () => setAdding("group") },
    {
      section,
      title: "Show problems",
      icon: CircleAlert,
      keys: ["mod+j"],
      whileTyping: true,
      run: () => openDock("problems"),
    },
    { section, title: "Open the simulator", icon: Route, keys: ["s"], run: () => openDock("simulator") },
    { section, title: "Show or hide the outline", icon: PanelLeft, keys: ["o"], run: toggleOutline },
    {
      section: "History",
      title: "Undo",
      note: undo?.summary,
      icon: Undo2,
      keys: ["mod+z"],
      run: () => editor.travel("undo"),
    },
    {
      section: "History",
      title: "Redo",
      note: redo?.summary,
      icon: Redo2,
      keys: ["mod+shift+z", "mod+y"],
      run: () => editor.travel("redo"),
    },
    { section: "History", title: "Show history…", icon: History, keys: ["h"], run: showHistory },
  ]);

  const tools = (
    <>
      <IconButton icon={PanelLeft} label="Outline" aria-pressed={outlineIsOpen} onClick={toggleOutline} />
      <SearchBox />
      <span className="grow" />
      <div className="design-tools">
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
        <IconButton icon={History} label="History" onClick={showHistory} />
      </div>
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
        <News solution={design.solution.id} onReview={setCompared} />
        <div className="workbench">
          {(outlineIsOpen || outlineIsNeeded) && (
            <Outline
              actions={actions}
              onAdd={(kind) => (kind === "test" ? openDock("simulator") : setAdding(kind))}
            />
          )}
          <Diagram target={target} actions={actions} begin={begin} />
        </div>
        <Dock target={target} />
      </Page>
      {selected.all.length > 1 ? (
        <SelectionPanel all={selected.all} actions={actions} />
      ) : (
        <Inspector onAdd={setAdding} />
      )}
      {adding && <AddDialog kind={adding} onClose={() => setAdding(null)} />}
      {compared && <HistoryDialog initial={compared} onClose={() => setCompared(null)} />}
    </EditorContext>
  );
}
