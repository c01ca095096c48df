import { CircleAlert, Import, Network, PanelLeft, Plus, Route, Server } from "lucide-react";
import { type ReactElement, useLayoutEffect, useMemo, useState } from "react";
import type { Target } from "../../../api/client";
import { type Reading, useReading } from "../../../api/readings";
import { Button, IconButton } from "../../../components/Button";
import { type Command, useCommands } from "../../../components/commands";
import { Menu, MenuCommands } from "../../../components/Menu";
import { ErrorNotice } from "../../../components/Notice";
import { Page } from "../../../components/Page";
import { EmptyState, ErrorState, LoadingState, Remedy } from "../../../components/State";
import { usePanes } from "../desk";
import { type Editor, EditorContext, useEditor } from "../editor";
import { showMode } from "../modes";
import { SearchBox } from "../SearchBox";
import { SelectionPanel } from "../SelectionPanel";
import { isPlain, type Named, type Selected, selectMany, useSelected } from "../selection";
import type { Chrome } from "../TopicsView";
import { AdoptDialog } from "./AdoptDialog";
import { additions, useObjectActions } from "./actions";
import { bestMatch } from "./canvas/look";
import { ObjectCanvas } from "./canvas/ObjectCanvas";
import { DeleteDialog } from "./DeleteDialog";
import { openTab, type Task } from "./desk";
import { ObjectDock } from "./dock/ObjectDock";
import { type Estate, isDrawnIn, isListed, useEstate } from "./estate";
import { FiguresOf } from "./figures";
import { AddObjectDialog } from "./forms/AddObjectDialog";
import { ObjectInspector } from "./inspector/ObjectInspector";
import { ObjectOutline } from "./ObjectOutline";
import { useTrace } from "./trace";
import "./objects.css";

type Props = {
  /** Shows the group's vhost, read-only, in place of the solution's objects. */
  live: boolean;
  target: Target | null;
  chrome: Chrome;
};

export function ObjectsView(props: Props): ReactElement {
  const editor = useEditor();
  // To select an object anywhere else leads to the solution's. Here it must not lead away from the broker's.
  const staying = useMemo(
    (): Editor => ({
      ...editor,
      select: (element, key) =>
        isPlain(element) ? selectMany(editor.design.solution.id, [element]) : editor.select(element, key),
    }),
    [editor],
  );
  return (
    <EditorContext value={props.live ? staying : editor}>
      <FiguresOf target={props.target}>
        <Workplace {...props} />
      </FiguresOf>
    </EditorContext>
  );
}

function Workplace({ live, target, chrome }: Props): ReactElement {
  const { id } = useEditor().design.solution;
  const reading = useEstate(live, target);
  const layout = useReading("layout.get", { solution: id }, { every: 5000, rest: 50 });
  const { data: estate } = reading;
  const selected = usePresent(reading);
  const trace = useTrace(estate, target);
  const [task, setTask] = useState<Task | null>(null);
  const actions = useObjectActions(estate, selected.all, setTask);
  const isEmpty = estate?.graph.nodes.length === 0;

  const outlineIsOpen = usePanes((panes) => panes.objectOutline) && !live;
  const toggleOutline = (): void => void usePanes.setState({ objectOutline: !outlineIsOpen });

  const section = "Design";
  const adoptAll = (): void => setTask({ type: "adopt" });
  const offers: Command[] = live
    ? [
        {
          section,
          needs: "design",
          title: "Adopt the vhost…",
          icon: Import,
          disabled: !estate,
          run: adoptAll,
        },
      ]
    : additions(setTask);
  useCommands([
    ...actions,
    ...offers,
    {
      section,
      title: live ? "Show hazards" : "Show problems",
      icon: CircleAlert,
      keys: ["mod+j"],
      whileTyping: true,
      run: () => openTab(live ? "hazards" : "problems"),
    },
    { section, title: "Open the simulator", icon: Route, keys: ["s"], run: () => openTab("simulator") },
    {
      section,
      title: "Show or hide the outline",
      icon: PanelLeft,
      keys: ["o"],
      disabled: live,
      run: toggleOutline,
    },
  ]);

  const tools = (
    <>
      {chrome.modes}
      {!live && (
        <IconButton icon={PanelLeft} label="Outline" aria-pressed={outlineIsOpen} onClick={toggleOutline} />
      )}
      <SearchBox label="Search the objects" best={(query) => estate && bestMatch(estate.graph, query)} />
      <span className="grow" />
      {chrome.history}
      {live ? (
        <Button tone="primary" needs="design" icon={Import} disabled={!estate} onClick={adoptAll}>
          Adopt…
        </Button>
      ) : (
        <Menu
          align="end"
          trigger={
            <Button needs="design" icon={Plus}>
              Add
            </Button>
          }
        >
          <MenuCommands groups={[offers]} />
        </Menu>
      )}
    </>
  );
  const close = (): void => setTask(null);

  return (
    <>
      <Page title="Design" tools={tools}>
        {chrome.news}
        {estate && reading.error && (
          <div className="objects-notice">
            <ErrorNotice
              error={{ ...reading.error, hint: "The picture is the last that could be read." }}
              actions={<Remedy error={reading.error} target={target ?? undefined} onRetry={reading.retry} />}
            />
          </div>
        )}
        <div className="workbench">
          {outlineIsOpen && <ObjectOutline actions={actions} />}
          <div className="diagram">
            {estate && layout.data ? (
              <ObjectCanvas
                {...{ estate, selected, trace, actions }}
                positions={layout.data.positions}
                additions={offers}
                onTask={setTask}
              />
            ) : (
              <Waiting live={live} target={target} reading={estate ? layout : reading} />
            )}
            {isEmpty && layout.data && <Nothing estate={estate} target={target} onTask={setTask} />}
          </div>
        </div>
        {estate && <ObjectDock {...{ estate, target, trace, selected }} />}
      </Page>
      {selected.all.length > 1 ? (
        <SelectionPanel all={selected.all} actions={actions} />
      ) : (
        <ObjectInspector estate={estate} element={selected.element} actions={actions} />
      )}
      {task?.type === "add" && <AddObjectDialog kind={task.kind} preset={task.preset} onClose={close} />}
      {task?.type === "delete" && <DeleteDialog elements={task.elements} onClose={close} />}
      {task?.type === "adopt" && target && <AdoptDialog target={target} only={task.only} onClose={close} />}
    </>
  );
}

/** The selection, from which an object is dropped when it has gone. */
function usePresent({ data: estate, outdated }: Reading<Estate>): Selected {
  const { solution } = useEditor().design;
  const selected = useSelected(solution);
  const all = useMemo(() => {
    const stays = (it: Named): boolean =>
      !estate || !isPlain(it) || isDrawnIn(estate, it) || (!estate.broker && isListed(estate, solution, it));
    // What was added a moment ago is not in an outdated picture.
    return outdated ? selected.all : selected.all.filter(stays);
  }, [selected, estate, outdated, solution]);
  useLayoutEffect(() => {
    if (all.length < selected.all.length) selectMany(solution.id, all);
  }, [all, selected, solution.id]);
  return selected;
}

function Waiting({
  live,
  target,
  reading,
}: Omit<Props, "chrome"> & { reading: Reading<unknown> }): ReactElement {
  if (live && !target) {
    return (
      <EmptyState icon={Server} title="No deployment group">
        A group says which broker to look at. Add one in the inspector.
      </EmptyState>
    );
  }
  if (reading.error)
    return <ErrorState error={reading.error} target={target ?? undefined} onRetry={reading.retry} />;
  return <LoadingState>{live ? `Reading the broker of ${target?.group}` : "Drawing"}</LoadingState>;
}

type NothingProps = { estate: Estate; target: Target | null; onTask: (task: Task) => void };

function Nothing({ estate: { broker }, target, onTask }: NothingProps): ReactElement {
  if (broker) {
    return (
      <EmptyState icon={Server} title={`The vhost “${broker.vhost}” is empty`}>
        It has no queue, and no exchange but those that are built in. What is declared in it will appear here.
      </EmptyState>
    );
  }
  const ways = (
    <>
      <Button
        tone="primary"
        needs="design"
        icon={Plus}
        onClick={() => onTask({ type: "add", kind: "exchange" })}
      >
        Add an exchange
      </Button>
      <Button needs="design" icon={Plus} onClick={() => onTask({ type: "add", kind: "queue" })}>
        Add a queue
      </Button>
      {target && (
        <Button icon={Server} onClick={() => showMode(target.solution, "broker")}>
          See the broker
        </Button>
      )}
    </>
  );
  return (
    <EmptyState icon={Network} tone="accent" title="No exchanges or queues yet" actions={ways}>
      Add them under names of your own, or adopt those that a broker already has.
    </EmptyState>
  );
}
