import { BellPlus, Pin } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useMeasures } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Chart, Metric, Series } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button, IconButton } from "../../../components/Button";
import { type Present, TimeChart } from "../../../components/chart/TimeChart";
import { sentence } from "../../../components/format";
import { type RuleSeed, useJumps } from "../../../components/jumps";
import { Menu, MenuItem } from "../../../components/Menu";
import { toast, toastError } from "../../../components/Toasts";
import { useHabits } from "../desk";
import { keyOf, labelOf, titleOf } from "./catalogue";
import { pin, useDashboard } from "./pins";
import "./charts.css";

type Props = {
  target: Target;
  chart: Chart;
  /** Without it, the newest figures of the history stand for the present. */
  present?: Present;
  /** What a rule made from it watches, where that is not just its entity. */
  seed?: RuleSeed;
  /** Why it has no lines, where that is known. */
  empty?: string;
  handle?: ReactNode;
  subject?: ReactNode;
};

export function ChartCard({ target, chart, present, seed, empty, handle, subject }: Props): ReactElement {
  const seconds = useHabits((habits) => habits.seconds);
  const every = seconds > 3600 ? 30_000 : 5000;
  const { data, error, retry } = useReading(
    "monitor.series",
    { ...target, ...chart, seconds },
    { every, keep: true },
  );
  const newest = useReading("monitor.series", present ? null : { ...target, ...chart, seconds: 60 }, {
    every: 5000,
  });
  const title = titleOf(chart, useMeasures());
  return (
    <section className="chart-card" aria-label={title}>
      <header>
        {handle}
        <h3>{title}</h3>
        <span className="grow row">{subject}</span>
        <AlertButton chart={chart} seed={seed} />
        <PinButton target={target} chart={chart} />
      </header>
      {error ? (
        <div className="chart-blank" role="alert">
          <p>{sentence(error)}</p>
          <Button onClick={retry}>Try again</Button>
        </div>
      ) : data ? (
        <TimeChart
          label={title}
          series={data}
          present={present ?? latest(newest.data)}
          empty={empty ?? "Nothing is recorded in this range"}
        />
      ) : (
        <div className="chart-blank" aria-busy />
      )}
    </section>
  );
}

/** The newest slots may not have been written yet. Anything older than these is not the present. */
const FRESH_SLOTS = 4;

function latest(series: Series | undefined): Present {
  const lines = series?.lines ?? [];
  return Object.fromEntries(
    lines.map(({ metric, values }) => [
      metric,
      values.slice(-FRESH_SLOTS).findLast((value) => value !== null),
    ]),
  );
}

function AlertButton({ chart, seed }: Pick<Props, "chart" | "seed">): ReactElement {
  const { source, entity, metrics } = chart;
  const { makeAlert } = useJumps();
  const measures = useMeasures();
  const start = (metric: Metric | undefined): void =>
    makeAlert({ ...(seed ?? (source === "broker" ? { source } : { source, entity })), metric });
  const label = "Alert on this chart…";
  if (metrics.length === 1)
    return <IconButton icon={BellPlus} label={label} onClick={() => start(metrics[0])} />;
  return (
    <Menu align="end" trigger={<IconButton icon={BellPlus} label={label} />}>
      {metrics.map((metric) => (
        <MenuItem key={metric} icon={BellPlus} onClick={() => start(metric)}>
          {labelOf(source, metric, measures)}…
        </MenuItem>
      ))}
    </Menu>
  );
}

function PinButton({ target, chart }: Pick<Props, "target" | "chart">): ReactElement {
  const position = useDashboard(target).data?.charts.findIndex((it) => keyOf(it) === keyOf(chart)) ?? -1;
  const isPinned = position >= 0;

  async function toggle(): Promise<void> {
    await pin(target, chart, !isPinned);
    if (isPinned) toast("Unpinned the chart", () => pin(target, chart, true, position).catch(toastError));
    else toast("Pinned to the dashboard");
  }

  return (
    <IconButton
      needs="dashboard.pin"
      icon={Pin}
      label={isPinned ? "Unpin from the dashboard" : "Pin to the dashboard"}
      data-pinned={isPinned || undefined}
      onClick={() => toggle().catch(toastError)}
    />
  );
}
