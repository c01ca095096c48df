import { Tabs } from "@base-ui/react/tabs";
import { ListChecks } from "lucide-react";
import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import { Badge } from "../../../components/Badge";
import { useCommands } from "../../../components/commands";
import { Input } from "../../../components/Field";
import { count, counted } from "../../../components/format";
import { toast, toastError } from "../../../components/Toasts";
import { useEditor } from "../editor";
import { useTestResults } from "../simulator/results";
import { Simulator } from "../simulator/Simulator";
import { Tests } from "../simulator/Tests";
import { Comparison } from "../transport/Comparison";
import { DockFrame } from "./DockFrame";
import { useProblems } from "./diagnostics";
import { Problems, ProblemsTab } from "./Problems";
import { openDock, useDock } from "./tabs";

export const FILTERED_FROM = 10;

export function Dock({ target }: { target: Target | null }): ReactElement {
  const { id, tests } = useEditor().design.solution;
  const dock = useDock();
  const { tab, open } = dock;
  const problems = useProblems(target);
  const [filter, setFilter] = useState("");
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
    <>
      <DockFrame
        {...dock}
        bare={isBare}
        onChange={useDock.setState}
        tabs={
          <>
            <ProblemsTab list={problems.list} />
            <Tabs.Tab value="simulator">Simulator</Tabs.Tab>
            <Tabs.Tab value="tests">
              Tests
              {failing > 0 && <Badge tone="bad">{count(failing)} failing</Badge>}
              {failing === 0 && results && <Badge tone="good">{count(tests.length)} passing</Badge>}
            </Tabs.Tab>
          </>
        }
        tools={
          <>
            <span className="grow dock-status">{isBare && "No problems."}</span>
            {open && tab === "problems" && (problems.list.length >= FILTERED_FROM || filter !== "") && (
              <Input aria-label="Filter problems" placeholder="Filter" value={filter} onChange={setFilter} />
            )}
          </>
        }
      >
        {tab === "problems" && <Problems {...problems} filter={filter} bare={isBare} />}
        {tab === "simulator" && <Simulator />}
        {tab === "tests" && <Tests />}
      </DockFrame>
      <Comparison />
    </>
  );
}
