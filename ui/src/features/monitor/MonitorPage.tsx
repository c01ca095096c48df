import type { ReactElement } from "react";
import type { Target } from "../../api/client";
import { Page } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { BackgroundNotice } from "./Background";
import { DashboardTab } from "./charts/DashboardTab";
import { RangeChoice } from "./charts/RangeChoice";
import { ClusterTab } from "./cluster/ClusterTab";
import { showHealth, showTab, useDesk, useHabits } from "./desk";
import { ExchangesTab } from "./exchanges/ExchangesTab";
import { HealthTab } from "./health/HealthTab";
import { LogTab } from "./log/LogTab";
import { OverviewTab } from "./overview/OverviewTab";
import { QueuesTab } from "./queues/QueuesTab";
import { TABS } from "./tabs";
import "./monitor.css";

export function MonitorPage({ target, guard }: { target: Target; guard: string | null }): ReactElement {
  const tab = useHabits((habits) => habits.tab);
  const { endpoint, opened } = useDesk(target);
  const hasCharts = tab === "overview" || tab === "dashboard" || opened !== null;
  const tools = (
    <>
      <Segmented
        label="Part of Monitor"
        value={tab}
        options={TABS}
        onChange={(next) => showTab(target, next)}
      />
      <span className="grow" />
      {hasCharts && <RangeChoice />}
    </>
  );
  return (
    <Page title="Monitor" tools={tools}>
      {(hasCharts || tab === "health") && <BackgroundNotice target={target} />}
      {tab === "health" && (
        <HealthTab
          target={target}
          guard={guard}
          endpoint={endpoint}
          onEndpoint={(next) => showHealth(target, next)}
        />
      )}
      {tab === "overview" && <OverviewTab target={target} />}
      {tab === "queues" && <QueuesTab target={target} guard={guard} />}
      {tab === "exchanges" && <ExchangesTab target={target} guard={guard} />}
      {tab === "cluster" && <ClusterTab target={target} guard={guard} />}
      {tab === "dashboard" && <DashboardTab target={target} />}
      {tab === "log" && <LogTab target={target} />}
    </Page>
  );
}
