import { GitCompareArrows, History, ListChecks, RefreshCw, Rocket, Undo2 } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { refreshBroker } from "../../api/broker";
import type { Target } from "../../api/client";
import type { DesignView, Element } from "../../api/generated";
import { refresh, useReading } from "../../api/readings";
import { type Question, useCommands } from "../../components/commands";
import { JobProgress } from "../../components/JobProgress";
import { Page } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { useDeployment } from "./deployment";
import { arrange, showPlan, type Tab, useDesk } from "./desk";
import { GroupsTab } from "./groups/GroupsTab";
import { HistoryTab } from "./history/HistoryTab";
import { PlanTab } from "./plan/PlanTab";
import { ToolsContext } from "./Tools";
import "./deploy.css";

type Props = {
  design: DesignView;
  target: Target;
  onShowElement: (element: Element) => void;
  onShowMonitor: () => void;
  onShowFailed: () => void;
};

export function DeployPage(props: Props): ReactElement {
  const { design, target } = props;
  const { tab, choice, source } = useDesk(target);
  const job = useDeployment(target);
  const [toolsPlace, setToolsPlace] = useState<HTMLElement | null>(null);
  const history = useReading("design.history", { solution: target.solution }, { version: design.revision });
  const revisions = history.data?.revisions ?? [];
  const others = design.solution.groups.filter(({ name }) => name !== target.group);
  const show = (next: Tab): void => arrange(target, { tab: next, other: null });

  // The next visit must not find an old success, or a rollback that was only looked at. Unfinished work stays.
  const leave = useEffectEvent(() => {
    arrange(target, { confirming: null, other: null });
    if (!job.result || job.result.outcome === "done") showPlan(target);
  });
  useEffect(() => {
    void refresh("deploy.plan");
    return leave;
  }, []);

  const section = "Deploy";
  const askRevision = (): Question => ({
    prompt: `Plan which revision for ${target.group}?`,
    choices: revisions.slice(1).map(({ number, summary }) => ({
      section: "Revisions",
      title: `Revision ${number}: ${summary}`,
      icon: Undo2,
      run: () => showPlan(target, { choice: { revision: number } }),
    })),
  });
  const askGroup = (): Question => ({
    prompt: "Connect to which group, and compare?",
    choices: others.map(({ name, settings }) => ({
      section: "Deployment groups",
      title: name,
      note: settings.protected ? "Protected group" : undefined,
      icon: GitCompareArrows,
      run: () => arrange(target, { tab: "groups", other: name }),
    })),
  });
  function planAgain(): Promise<void> {
    showPlan(target, { choice, source });
    return refreshBroker();
  }
  const busy = job.progress !== undefined;
  useCommands([
    { section, title: "Plan again", icon: RefreshCw, keys: ["r"], disabled: busy, run: planAgain },
    {
      section,
      title: "Plan the newest design",
      icon: ListChecks,
      disabled: busy,
      run: () => showPlan(target),
    },
    {
      section,
      title: "Roll back to an earlier revision…",
      icon: Undo2,
      disabled: busy || revisions.length < 2,
      ask: askRevision,
    },
    { section, title: "Show past deployments", icon: History, keys: ["h"], run: () => show("history") },
    {
      section,
      title: "Compare with another group…",
      icon: GitCompareArrows,
      disabled: others.length === 0,
      ask: askGroup,
    },
    { section, title: "Cancel the deployment", icon: Rocket, disabled: !busy, run: job.cancel },
  ]);

  const tools = (
    <>
      <Segmented label="Part of Deploy" value={tab} options={TABS} onChange={show} />
      <div className="row grow deploy-tools" ref={setToolsPlace} />
    </>
  );
  return (
    <Page title="Deploy" tools={tools}>
      {job.progress && <JobProgress progress={job.progress} onCancel={job.cancel} />}
      <ToolsContext value={toolsPlace}>
        {tab === "plan" && <PlanTab {...props} revisions={revisions} onPlanAgain={planAgain} />}
        {tab === "history" && <HistoryTab design={design} target={target} />}
        {tab === "groups" && <GroupsTab {...props} />}
      </ToolsContext>
    </Page>
  );
}

const TABS: Array<{ value: Tab; label: string }> = [
  { value: "plan", label: "Plan" },
  { value: "history", label: "History" },
  { value: "groups", label: "Groups" },
];
