import { RefreshCw } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { refreshBroker } from "../../api/broker";
import type { Target } from "../../api/client";
import type { DesignView, Element } from "../../api/generated";
import { refresh } from "../../api/readings";
import { useCommands } from "../../components/commands";
import { JobProgress } from "../../components/JobProgress";
import { Page } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { useDeployment } from "./deployment";
import { arrange, showPlan, type Tab, useDesk } from "./desk";
import { GroupsTab } from "./groups/GroupsTab";
import { HistoryTab } from "./history/HistoryTab";
import { PlanTab } from "./plan/PlanTab";
import { useRevisions } from "./revisions";
import { ToolsContext } from "./Tools";
import "./deploy.css";

type Props = {
  design: DesignView;
  target: Target;
  onShowElement: (element: Element) => void;
  onShowMonitor: () => void;
  onShowFailed: () => void;
  onShowTest: () => void;
};

export function DeployPage(props: Props): ReactElement {
  const { design, target } = props;
  const { tab, choice, source } = useDesk(target);
  const job = useDeployment(target);
  const [toolsPlace, setToolsPlace] = useState<HTMLElement | null>(null);
  const revisions = useRevisions(design);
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

  function planAgain(): Promise<void> {
    showPlan(target, { choice, source });
    return refreshBroker();
  }
  const disabled = job.progress !== undefined;
  useCommands([
    { section: "Deploy", title: "Plan again", icon: RefreshCw, keys: ["r"], disabled, run: planAgain },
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
