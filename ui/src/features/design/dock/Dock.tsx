import { Tabs } from "@base-ui/react/tabs";
import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, ListChecks, TriangleAlert } from "lucide-react";
import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import { Badge } from "../../../components/Badge";
import { IconButton } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { Input } from "../../../components/Field";
import { count, counted } from "../../../components/format";
import { toast, toastError } from "../../../components/Toasts";
import { useEditor } from "../editor";
import { useTestResults } from "../simulator/results";
import { Simulator } from "../simulator/Simulator";
import { Tests } from "../simulator/Tests";
import { Comparison } from "../transport/Comparison";
import { useProblems } from "./diagnostics";
import { Grip } from "./Grip";
import { Problems } from "./Problems";
import { type DockTab, dockPanel, openDock, useDock } from "./tabs";
import "./dock.css";

const FILTERED_FROM = 10;

/** The panel under the canvas. Closed, it still shows how many problems there are. */
export function Dock({ target }: { target: Target | null }): ReactElement {
  const { id, tests } = useEditor().design.solution;
  const { tab, open, heights } = useDock();
  const problems = useProblems(target);
  const [filter, setFilter] = useState("");
  const errors = problems.list.filter(({ severity }) => severity === "error").length;
  const warnings = problems.list.length - errors;
  const results = useTestResults().data?.tests;
  const failing = results?.filter(({ passed }) => !passed).length ?? 0;

  // Until there is a problem, the room is the canvas's. After that the panel stays: problems come and go
  // with each connection that is drawn, and the cards would move under the pointer.
  const [hadProblems, setHadProblems] = useState(false);
  if (problems.list.length > 0 && !hadProblems) setHadProblems(true);
  const isBare = tab === "problems" && !hadProblems;

  async function runTests(): Promise<void> {
    openDock("tests");
    const { tests } = await call("route.tests", { solution: id });
    const failed = tests.filter(({ passed }) => !passed).length;
    if (failed > 0) toastError(`Failing: ${failed} of ${counted(tests.length, "routing test")}`);
    else if (tests.length > 0) toast(`Passing: ${counted(tests.length, "routing test")}`);
  }
  useCommands([
    {
      section: "Routing",
      title: "Run routing tests",
      icon: ListChecks,
      run: () => runTests().catch(toastError),
    },
  ]);

  return (
    <Tabs.Root
      render={<section aria-label="Dock" />}
      className="dock"
      value={open ? tab : null}
      onValueChange={(chosen: DockTab | null) => chosen && useDock.setState({ tab: chosen, open: true })}
    >
      {open && !isBare && (
        <Grip
          height={heights[tab]}
          onResize={(height) => useDock.setState({ heights: { ...heights, [tab]: height } })}
        />
      )}
      <header>
        <Tabs.List className="dock-tabs">
          <Tabs.Tab value="problems">
            Problems
            {errors > 0 && (
              <Badge tone="bad" icon={CircleAlert}>
                {counted(errors, "error")}
              </Badge>
            )}
            {warnings > 0 && (
              <Badge tone="warning" icon={TriangleAlert}>
                {counted(warnings, "warning")}
              </Badge>
            )}
            {problems.list.length === 0 && <CircleCheck className="text-good" role="img" aria-label="None" />}
          </Tabs.Tab>
          <Tabs.Tab value="simulator">Simulator</Tabs.Tab>
          <Tabs.Tab value="tests">
            Tests
            {failing > 0 && <Badge tone="bad">{count(failing)} failing</Badge>}
            {failing === 0 && results && <Badge tone="good">{count(tests.length)} passing</Badge>}
          </Tabs.Tab>
        </Tabs.List>
        <span className="grow dock-status">{isBare && "No problems."}</span>
        {open && tab === "problems" && (problems.list.length >= FILTERED_FROM || filter !== "") && (
          <Input aria-label="Filter problems" placeholder="Filter" value={filter} onChange={setFilter} />
        )}
        <IconButton
          icon={open ? ChevronDown : ChevronUp}
          label={open ? "Collapse the panel" : "Expand the panel"}
          onClick={() => useDock.setState({ open: !open })}
        />
      </header>
      {open && (
        <Tabs.Panel
          value={tab}
          className="dock-panel"
          ref={dockPanel}
          tabIndex={-1}
          style={isBare ? undefined : { height: heights[tab] }}
        >
          {tab === "problems" && <Problems {...problems} filter={filter} bare={isBare} />}
          {tab === "simulator" && <Simulator />}
          {tab === "tests" && <Tests />}
        </Tabs.Panel>
      )}
      <Comparison />
    </Tabs.Root>
  );
}
