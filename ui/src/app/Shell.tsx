import { Locate, Server } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { Target } from "../api/client";
import type { DesignView, Element, SolutionSummary } from "../api/generated";
import { Button } from "../components/Button";
import { type Command, useCommands } from "../components/commands";
import { EmptyState, ErrorState, LoadingState } from "../components/State";
import { DeployCommands } from "../features/deploy/DeployCommands";
import { DeployPage } from "../features/deploy/DeployPage";
import { showDrift } from "../features/deploy/desk";
import { useDesign } from "../features/design/current";
import { DesignPage } from "../features/design/DesignPage";
import { ShowDrift } from "../features/design/diagram/drift";
import { places } from "../features/design/places";
import { select } from "../features/design/selection";
import { FailedPage } from "../features/failed/FailedPage";
import { MonitorPage } from "../features/monitor/MonitorPage";
import { TestPage } from "../features/test/TestPage";
import { BrokerState } from "./BrokerState";
import { DemoTraffic } from "./DemoTraffic";
import { GroupMenu } from "./GroupMenu";
import { Navigation } from "./Navigation";
import { PaletteButton } from "./palette/Keyboard";
import { SolutionMenu } from "./SolutionMenu";
import { ThemeMenu } from "./ThemeMenu";
import { currentGroup, showGroup, showView, useWorkspace } from "./workspace";

type Props = { solution: SolutionSummary; solutions: SolutionSummary[]; starts: Command[] };

/** The frame around one solution, and the only place where one view leads to another. */
export function Shell({ solution, solutions, starts }: Props): ReactElement {
  const { id } = solution;
  const chosen = useWorkspace((workspace) => workspace.groups[id]);
  const view = useWorkspace((workspace) => workspace.view);
  const design = useDesign(solution);
  const revision = design.data?.revision ?? solution.revision;
  const group = currentGroup(solution.groups, chosen);
  const name = group?.name;
  const target = useMemo(() => (name === undefined ? null : { solution: id, group: name }), [id, name]);

  function showElement(element: Element): void {
    select(id, element);
    showView("design");
  }

  const elements = (): Command[] => (design.data ? places(design.data.solution, showElement) : []);
  const ask = () => ({ prompt: "Go to which element?", choices: elements() });
  useCommands([{ section: "Go to", title: "Go to element…", icon: Locate, keys: ["g"], ask }], elements);

  return (
    <div className="shell">
      <header className="top-bar" data-protected={group?.protected || undefined}>
        <SolutionMenu current={solution} solutions={solutions} starts={starts} />
        <span className="top-bar-slash" aria-hidden>
          /
        </span>
        <GroupMenu solution={solution} current={group} onEdit={showElement} />
        {group && target && (
          <BrokerState key={name} target={target} local={group.local} revision={revision} />
        )}
        <span className="grow" />
        {solution.demo && <DemoTraffic />}
        <PaletteButton />
        <ThemeMenu />
      </header>
      <Navigation key={`navigation ${name}`} target={target} revision={revision} />
      <main key={`view ${name}`}>
        {design.data ? (
          <CurrentView
            design={design.data}
            target={target}
            guard={group?.protected ? group.name : null}
            onShowElement={showElement}
          />
        ) : design.error ? (
          <ErrorState error={design.error} onRetry={design.retry} />
        ) : (
          <LoadingState>Opening {solution.name}</LoadingState>
        )}
      </main>
      {design.data && target && (
        <DeployCommands
          design={design.data}
          target={target}
          isShown={view === "deploy"}
          onShow={() => showView("deploy")}
        />
      )}
    </div>
  );
}

type ViewProps = {
  design: DesignView;
  target: Target | null;
  guard: string | null;
  onShowElement: (element: Element) => void;
};

function CurrentView({ design, target, guard, onShowElement }: ViewProps): ReactElement {
  const view = useWorkspace((workspace) => workspace.view);
  const [failedParty, setFailedParty] = useState<string | null>(null);
  // Left in place, the filter would hide other parties' failures from the next visit.
  const [lastView, setLastView] = useState(view);
  if (view !== lastView) {
    setLastView(view);
    if (lastView === "failed") setFailedParty(null);
  }

  function showFailed(party: string | null): void {
    setFailedParty(party);
    showView("failed");
  }

  function openDrift(name?: string): void {
    if (target) showDrift(target, name);
    showView("deploy");
  }

  if (view === "design") {
    return (
      <ShowDrift value={openDrift}>
        <DesignPage design={design} target={target} onShowFailed={showFailed} />
      </ShowDrift>
    );
  }
  if (!target) {
    const add = <Button onClick={() => onShowElement({ kind: "solution" })}>Add one in Design</Button>;
    return (
      <EmptyState icon={Server} title="No deployment group" actions={add}>
        A group says which broker this solution runs on.
      </EmptyState>
    );
  }
  switch (view) {
    case "deploy":
      return (
        <DeployPage
          design={design}
          target={target}
          onShowElement={onShowElement}
          onShowMonitor={() => showView("monitor")}
          onShowFailed={() => showView("failed")}
          onShowTest={() => showView("test")}
        />
      );
    case "monitor":
      return <MonitorPage target={target} guard={guard} onShowDeploy={() => showView("deploy")} />;
    case "test":
      return (
        <TestPage
          target={target}
          guard={guard}
          parties={design.solution.parties}
          onShowDesign={() => showView("design")}
          onShowDeploy={() => showView("deploy")}
          onShowFailed={showFailed}
          onShowGroup={showGroup}
        />
      );
    case "failed":
      return <FailedPage target={target} guard={guard} solution={design.solution} party={failedParty} />;
  }
}
