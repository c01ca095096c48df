import { Locate, Server } from "lucide-react";
import { type ReactElement, useLayoutEffect, useMemo } from "react";
import type { Target } from "../api/client";
import type { DesignView, Element, FailedFilter, SolutionSummary } from "../api/generated";
import { useRights } from "../api/rights";
import { Button } from "../components/Button";
import { type Command, useCommands } from "../components/commands";
import { JumpsContext, type RuleSeed, useJumps } from "../components/jumps";
import { EmptyState, ErrorState, LoadingState } from "../components/State";
import { AlertNews } from "../features/alerts/AlertNews";
import { AlertsPage } from "../features/alerts/AlertsPage";
import { showFiring, showForm } from "../features/alerts/desk";
import { RuleDialog } from "../features/alerts/rules/RuleDialog";
import { DeployCommands } from "../features/deploy/DeployCommands";
import { DeployPage } from "../features/deploy/DeployPage";
import { showDrift } from "../features/deploy/desk";
import { useDesign } from "../features/design/current";
import { DesignPage } from "../features/design/DesignPage";
import { ShowDrift } from "../features/design/diagram/drift";
import { useNewEditor } from "../features/design/editor";
import { isElsewhere, ShowElsewhere } from "../features/design/elsewhere";
import { places } from "../features/design/places";
import { select } from "../features/design/selection";
import { FailedPage } from "../features/failed/FailedPage";
import { MonitorCommands } from "../features/monitor/MonitorCommands";
import { MonitorPage } from "../features/monitor/MonitorPage";
import { AccountMenu } from "../features/team/AccountMenu";
import { TestPage } from "../features/test/TestPage";
import { BrokerState } from "./BrokerState";
import { DemoTraffic } from "./DemoTraffic";
import { GroupMenu } from "./GroupMenu";
import { useNewJumps } from "./jumps";
import { Navigation } from "./Navigation";
import { PaletteButton } from "./palette/Keyboard";
import { SolutionMenu } from "./SolutionMenu";
import { ThemeMenu } from "./ThemeMenu";
import { countUnsaved } from "./unsaved";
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
  useLayoutEffect(() => {
    useRights.setState({ shown: { solution: id, group: name } });
    return () => useRights.setState({ shown: {} });
  }, [id, name]);

  const { jumps, failedFilter, seed, dropSeed } = useNewJumps(target);

  function showElement(element: Element): void {
    if (!isElsewhere(element)) select(id, element);
    else if (target) showForm(target, element);
    showView(isElsewhere(element) ? "alerts" : "design");
  }

  function showAlerts(): void {
    if (target) showFiring(target);
    showView("alerts");
  }

  const elements = (): Command[] => (design.data ? places(design.data.solution, showElement) : []);
  const ask = () => ({ prompt: "Go to which element?", choices: elements() });
  useCommands([{ section: "Go to", title: "Go to element…", icon: Locate, keys: ["g"], ask }], elements);

  return (
    <JumpsContext value={jumps}>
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
          <AccountMenu countUnsaved={countUnsaved} />
        </header>
        <Navigation key={`navigation ${name}`} target={target} revision={revision} />
        <main key={`view ${name}`}>
          {design.data ? (
            <CurrentView
              design={design.data}
              target={target}
              guard={group?.protected ? group.name : null}
              failedFilter={failedFilter}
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
        {target && <MonitorCommands target={target} onShow={() => showView("monitor")} />}
        {target && (
          <AlertNews
            key={`news ${name}`}
            target={target}
            revision={revision}
            isInAlerts={view === "alerts"}
            onShow={showAlerts}
          />
        )}
        {design.data && target && seed && (
          <NewRule design={design.data} target={target} seed={seed} onClose={dropSeed} />
        )}
      </div>
    </JumpsContext>
  );
}

type NewRuleProps = { design: DesignView; target: Target; seed: RuleSeed; onClose: () => void };

function NewRule({ design, ...form }: NewRuleProps): ReactElement {
  return <RuleDialog editor={useNewEditor(design, form.target.group)} {...form} />;
}

type ViewProps = {
  design: DesignView;
  target: Target | null;
  guard: string | null;
  failedFilter: FailedFilter;
  onShowElement: (element: Element) => void;
};

function CurrentView({ design, target, guard, failedFilter, onShowElement }: ViewProps): ReactElement {
  const view = useWorkspace((workspace) => workspace.view);
  const editor = useNewEditor(design, target?.group ?? null);
  const jumps = useJumps();
  const showFailed = (party: string | null): void => jumps.showFailed(party === null ? undefined : { party });

  function openDrift(name?: string): void {
    if (target) showDrift(target, name);
    showView("deploy");
  }

  if (view === "design") {
    return (
      <ShowDrift value={openDrift}>
        <ShowElsewhere value={onShowElement}>
          <DesignPage design={design} target={target} />
        </ShowElsewhere>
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
      return <MonitorPage target={target} guard={guard} />;
    case "alerts":
      return <AlertsPage target={target} editor={editor} onShowDrift={() => openDrift()} />;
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
      return <FailedPage target={target} guard={guard} solution={design.solution} whose={failedFilter} />;
  }
}
