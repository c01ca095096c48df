import { call, type Target } from "../../../api/client";
import type { Chart, Dashboard } from "../../../api/generated";
import { type Reading, remember, useReading } from "../../../api/readings";

export function useDashboard(target: Target, every?: number): Reading<Dashboard> {
  return useReading("dashboard.get", target, { every });
}

/** With a position, it also moves a chart that is pinned already. */
export async function pin(target: Target, chart: Chart, pinned: boolean, position?: number): Promise<void> {
  remember("dashboard.get", target, await call("dashboard.pin", { ...target, chart, pinned, position }));
}
