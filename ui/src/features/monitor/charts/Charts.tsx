import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { Chart, Metric } from "../../../api/generated";
import type { Present } from "../../../components/chart/TimeChart";
import type { RuleSeed } from "../../../components/jumps";
import { ChartCard } from "./ChartCard";
import { keyOf } from "./catalogue";

type Props = {
  target: Target;
  charts: Chart[];
  present?: Present;
  seed?: RuleSeed;
  /** Why the chart that begins with a metric has no lines. */
  empty?: Partial<Record<Metric, string>>;
};

/** The charts of one entity. */
export function Charts({ charts, empty, ...common }: Props): ReactElement {
  return (
    <div className="chart-cards">
      {charts.map((chart) => (
        <ChartCard key={keyOf(chart)} chart={chart} empty={empty?.[chart.metrics[0] as Metric]} {...common} />
      ))}
    </div>
  );
}
