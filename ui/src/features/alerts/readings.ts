import type { Target } from "../../api/client";
import type { Alerts, Measure, Metric, Source } from "../../api/generated";
import { type Reading, refresh, useReading } from "../../api/readings";
import { figure } from "../../components/format";

/** `revision` is the design's, which holds the rules. */
export function useAlerts(target: Target | null, revision: number): Reading<Alerts> {
  return useReading("alerts.list", target, { every: 3000, version: revision, keep: true });
}

export function refreshAlerts(): Promise<void> {
  return refresh("alerts.list", "alerts.history", "alerts.report", "delivery.list");
}

export type Watched = { source: Source; metric: Metric };

export function measureOf(measures: Measure[], { source, metric }: Watched): Measure | undefined {
  return measures.find((it) => it.source === source && it.metric === metric);
}

/** A figure with its unit. Empty for a flag, whose alert says all that there is to say. */
export function figureOf(measures: Measure[], watched: Watched, value: number | null): string {
  const unit = measureOf(measures, watched)?.unit;
  return unit === undefined || unit === "flag" ? "" : figure(value, unit);
}
