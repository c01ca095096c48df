import { CircleAlert, PanelLeft, Plus, Route } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../api/client";
import { Button, IconButton } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { Page } from "../../components/Page";
import { type Addable, AddDialog } from "./AddDialog";
import { useActions } from "./actions";
import { useDesk, usePanes } from "./desk";
import { Diagram } from "./diagram/Diagram";
import { Dock } from "./dock/Dock";
import { openDock } from "./dock/tabs";
import { useEditor } from "./editor";
import { ELEMENT_ICONS } from "./icons";
import { Inspector } from "./inspector/Inspector";
import { Network } from "./links/Network";
import { Outline } from "./outline/Outline";
import { bestMatch } from "./outline/rows";
import { SearchBox } from "./SearchBox";
import { SelectionPanel } from "./SelectionPanel";
import { useSelected } from "./selection";

/** The parts of the page that are the same in every mode. */
export type Chrome = Record<"modes" | "history" | "news", ReactElement>;

/** With `ofLinks` the canvas has groups and links, in place of parties and topics. */
type Props = { target: Target | null; chrome: Chrome; ofLinks: boolean };

export function TopicsView({ target, chrome, ofLinks }: Props): ReactElement {
  const editor = useEditor();
  const { solution } = editor.design;
  const selected = useSelected(solution);
  const actions = useActions(editor, selected);
  const [adding, setAdding] = useState<Addable | null>(null);
  const outlineIsOpen = usePanes((panes) => panes.outline);
  const outlineIsNeeded = useDesk(({ query, renaming }) => query !== "" || renaming?.on === "outline");
  const toggleOutline = (): void => void usePanes.setState({ outline: !outlineIsOpen });

  const section = "Design";
  useCommands([
    ...actions,
    {
      section,
      needs: "design",
      title: "New condition…",
      icon: ELEMENT_ICONS.condition,
      run: () => setAdding("condition"),
    },
    {
      section,
      needs: "design",
      title: "New deployment group…",
      icon: ELEMENT_ICONS.group,
      run: () => setAdding("group"),
    },
    {
      section,
      needs: "design",
      title: "New link…",
      icon: ELEMENT_ICONS.link,
      disabled: solution.groups.length < 2,
      run: () => setAdding("link"),
    },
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
  ]);

  const tools = (
    <>
      {chrome.modes}
      <IconButton icon={PanelLeft} label="Outline" aria-pressed={outlineIsOpen} onClick={toggleOutline} />
      <SearchBox label="Search the design" best={(query) => bestMatch(solution, query)} />
      <span className="grow" />
      {chrome.history}
      {(ofLinks ? (["group", "link"] as const) : (["topic", "party"] as const)).map((kind) => (
        <Button key={kind} needs="design" icon={Plus} onClick={() => setAdding(kind)}>
          Add {kind}
        </Button>
      ))}
    </>
  );
  const begin = (
    <Button tone="primary" needs="design" icon={Plus} onClick={() => setAdding("topic")}>
      Add the first topic
    </Button>
  );

  return (
    <>
      <Page title="Design" tools={tools}>
        {chrome.news}
        <div className="workbench">
          {(outlineIsOpen || outlineIsNeeded) && (
            <Outline
              actions={actions}
              onAdd={(kind) => (kind === "test" ? openDock("simulator") : setAdding(kind))}
            />
          )}
          {ofLinks ? (
            <Network onAdd={() => setAdding("link")} />
          ) : (
            <Diagram target={target} actions={actions} begin={begin} />
          )}
        </div>
        <Dock target={target} />
      </Page>
      {selected.all.length > 1 ? (
        <SelectionPanel all={selected.all} actions={actions} />
      ) : (
        <Inspector onAdd={setAdding} />
      )}
      {adding && <AddDialog kind={adding} onClose={() => setAdding(null)} />}
    </>
  );
}
