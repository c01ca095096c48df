import { GripVertical, Pin } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, type ReactElement, useState } from "react";
import { refreshBroker, useStatus } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Chart } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { sentence } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState, Remedy } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { Name } from "../cells";
import { showFigures, showTab } from "../desk";
import { ChartCard } from "./ChartCard";
import { entityName, keyOf } from "./catalogue";
import { pin, useDashboard } from "./pins";

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

export function DashboardTab({ target }: { target: Target }): ReactElement {
  const { data, error, retry } = useDashboard(target, 5000);
  const offline = useStatus(target).error;
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const [news, setNews] = useState("");

  if (!data) {
    return error ? (
      <ErrorState error={error} onRetry={retry} />
    ) : (
      <LoadingState>Reading the dashboard</LoadingState>
    );
  }
  const { charts } = data;
  if (charts.length === 0) {
    const actions = (
      <>
        <Button onClick={() => showTab(target, "overview")}>Open the overview</Button>
        <Button onClick={() => showTab(target, "queues")}>Choose a queue</Button>
      </>
    );
    return (
      <EmptyState icon={Pin} title="No pinned charts" actions={actions}>
        Every chart of the overview, a queue, an exchange or a node has a pin. Those that you pin stand here
        side by side.
      </EmptyState>
    );
  }

  function move(chart: Chart, from: number, wanted: number): void {
    const to = Math.max(0, Math.min(charts.length - 1, wanted));
    if (to === from) return;
    pin(target, chart, true, to).then(
      () => setNews(`Moved to place ${to + 1} of ${charts.length}`),
      toastError,
    );
  }

  function handle(chart: Chart, from: number): ReactElement {
    function onKeyDown(event: KeyboardEvent): void {
      const step = STEPS[event.key];
      if (step === undefined) return;
      event.preventDefault();
      move(chart, from, from + step);
    }
    function onPointerMove({ clientX, clientY }: PointerEvent): void {
      if (!drag) return;
      const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-place]");
      const to = under ? Number(under.dataset.place) : from;
      if (to !== drag.to) setDrag({ from, to });
    }
    return (
      <IconButton
        needs="dashboard.pin"
        icon={GripVertical}
        label="Move: drag, or use the arrow keys"
        data-grip
        onKeyDown={onKeyDown}
        onPointerDown={({ button, currentTarget, pointerId }) => {
          if (button !== 0) return;
          currentTarget.setPointerCapture(pointerId);
          setDrag({ from, to: from });
        }}
        onPointerMove={onPointerMove}
        onPointerUp={() => drag && move(chart, from, drag.to)}
        onLostPointerCapture={() => setDrag(null)}
      />
    );
  }

  return (
    <>
      {offline && (
        <Notice
          tone="warning"
          title="The charts end where the broker was last read"
          actions={<Remedy error={offline} target={target} onRetry={refreshBroker} />}
        >
          <p>{sentence(offline)}</p>
        </Notice>
      )}
      <div className="monitor-sheet">
        <ol className="chart-cards" aria-label="Pinned charts">
          {charts.map((chart, index) => (
            <li
              key={keyOf(chart)}
              data-place={index}
              data-drag={drag?.from === index ? "from" : drag?.to === index ? "to" : undefined}
            >
              <ChartCard
                target={target}
                chart={chart}
                handle={handle(chart, index)}
                subject={
                  <Name
                    name={entityName(chart.source, chart.entity)}
                    onClick={() => showFigures(target, chart.source, chart.entity)}
                  />
                }
              />
            </li>
          ))}
        </ol>
        <p className="visually-hidden" role="status">
          {news}
        </p>
      </div>
    </>
  );
}
