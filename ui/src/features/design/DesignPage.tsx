import { History, Lock, type LucideIcon, Network, Redo2, Server, Undo2, X } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import type { Target } from "../../api/client";
import type { DesignView } from "../../api/generated";
import { useRefusal } from "../../api/rights";
import { Badge } from "../../components/Badge";
import { IconButton } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { Segmented } from "../../components/Segmented";
import { DRAWING } from "./actions";
import type { Span } from "./current";
import { useDesk } from "./desk";
import { EditorContext, useNewEditor } from "./editor";
import { ELEMENT_ICONS } from "./icons";
import { isOfObjects, type Mode, showMode, useMode } from "./modes";
import { ObjectsView } from "./objects/ObjectsView";
import { HistoryDialog } from "./revisions/HistoryDialog";
import { News } from "./revisions/News";
import { selectMany } from "./selection";
import { type Chrome, TopicsView } from "./TopicsView";
import "./design.css";

type Props = { design: DesignView; target: Target | null };

const MODES: Array<{ value: Mode; label: string; about: string; icon: LucideIcon }> = [
  { value: "topics", label: "Topics", about: "topics and parties", icon: ELEMENT_ICONS.topic },
  { value: "links", label: "Links", about: "the links between groups", icon: ELEMENT_ICONS.link },
  { value: "objects", label: "Objects", about: "the solution's exchanges and queues", icon: Network },
  { value: "broker", label: "Broker", about: "what is on the broker", icon: Server },
];

export function DesignPage({ design, target }: Props): ReactElement {
  const { id } = design.solution;
  const editor = useNewEditor(design, target?.group ?? null);
  const mode = useMode(design.solution, editor.group);
  const modes = MODES.filter(
    ({ value }) => value !== "links" || mode === value || design.solution.links.length > 0,
  );
  const refusal = useRefusal("design");
  const [compared, setCompared] = useState<Span | null>(null);
  const [undo, redo] = [editor.history.undo.at(-1), editor.history.redo.at(-1)];
  const showHistory = (): void => setCompared({ from: design.revision - 1, to: design.revision });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a search or a focus belongs to one mode
  useEffect(() => () => useDesk.setState(useDesk.getInitialState()), [mode]);

  function turnTo(next: Mode): void {
    if (next === mode) return;
    if (!isOfObjects(next) || !isOfObjects(mode)) selectMany(id, []);
    showMode(id, next);
  }

  function stepBack(): void {
    const { query, focus } = useDesk.getState();
    if (query) useDesk.setState({ query: "" });
    else if (focus) useDesk.setState({ focus: null });
    else editor.select({ kind: "solution" });
  }

  const section = "History";
  useCommands([
    {
      section: "Selection",
      title: "Clear search, focus or selection",
      icon: X,
      keys: ["escape"],
      within: DRAWING,
      run: stepBack,
    },
    ...modes.map(({ value, about, icon }) => ({
      section: "Canvas",
      title: `Draw ${about}`,
      icon,
      disabled: value === mode,
      run: () => turnTo(value),
    })),
    {
      section,
      title: "Undo",
      note: undo?.summary,
      icon: Undo2,
      keys: ["mod+z"],
      run: () => editor.travel("undo"),
    },
    {
      section,
      title: "Redo",
      note: redo?.summary,
      icon: Redo2,
      keys: ["mod+shift+z", "mod+y"],
      run: () => editor.travel("redo"),
    },
    { section, title: "Show history…", icon: History, keys: ["h"], run: showHistory },
  ]);

  const chrome: Chrome = {
    modes: (
      <div className="design-modes">
        <Segmented label="What to draw" value={mode} options={modes} onChange={turnTo} />
      </div>
    ),
    history: (
      <div className="design-tools">
        {refusal && (
          <Badge icon={Lock} title={refusal}>
            Read-only
          </Badge>
        )}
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
    ),
    news: <News solution={id} onReview={setCompared} />,
  };

  return (
    <EditorContext value={editor}>
      {!isOfObjects(mode) ? (
        <TopicsView ofLinks={mode === "links"} target={target} chrome={chrome} />
      ) : (
        <ObjectsView key={mode} live={mode === "broker"} target={target} chrome={chrome} />
      )}
      {compared && <HistoryDialog initial={compared} onClose={() => setCompared(null)} />}
    </EditorContext>
  );
}
