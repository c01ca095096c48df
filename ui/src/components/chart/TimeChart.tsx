import {
  type KeyboardEvent,
  type ReactElement,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type uPlot from "uplot";
import type { Metric, Series, Unit } from "../../api/generated";
import { figure } from "../format";
import { instant } from "./axis";
import { inWords } from "./lines";
import { createPlot, penOf, plotData } from "./plot";
import "./time-chart.css";

export type Present = Partial<Record<Metric, number | null>>;

type Props = {
  label: string;
  series: Series;
  /** What the legend shows while no time is pointed at. */
  present: Present;
  /** Stands in place of the lines when there are none. */
  empty: string;
};

/** Lines over time. The pointer or the arrow keys choose a time, and the legend then shows its values. */
export function TimeChart({ label, series, present, empty }: Props): ReactElement {
  const { start, step, lines } = series;
  const id = useId();
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [pointed, setPointed] = useState<number | null>(null);
  const units = lines.map(({ unit }) => unit).join();
  const last = (lines[0]?.values.length ?? 0) - 1;
  const summary = useMemo(() => lines.map(inWords).join(" "), [lines]);
  const isEmpty = lines.every(({ values }) => values.every((value) => value === null));

  useLayoutEffect(() => {
    const [made, end] = createPlot(host.current as HTMLElement, units.split(",") as Unit[], setPointed);
    plot.current = made;
    return end;
  }, [units]);
  useLayoutEffect(() => plot.current?.setData(plotData(series)), [series]);

  function pointAt(index: number | null): void {
    const left = index === null ? -10 : (plot.current?.valToPos(start + index * step, "x") ?? -10);
    plot.current?.setCursor({ left, top: index === null ? -10 : 1 });
    setPointed(index);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.ceil(last / 10);
    const moves = { ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page, Home: -last - 1, End: last };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    pointAt(Math.max(0, Math.min(last, (pointed ?? last + 1) + moves[event.key as keyof typeof moves])));
  }

  const shown = lines.map(({ metric, unit, values }) =>
    figure((pointed === null ? present[metric] : values[pointed]) ?? null, unit),
  );
  const time = pointed === null ? null : instant(start + pointed * step);
  return (
    <div className="time-chart">
      <dl className="time-legend">
        {lines.map((line, index) => (
          <div key={line.metric} title={line.help}>
            <dt>
              <Swatch index={index} />
              {line.label}
            </dt>
            <dd>{shown[index]}</dd>
          </div>
        ))}
      </dl>
      <div
        className="time-plot"
        role="slider"
        tabIndex={0}
        aria-label={`${label} over time`}
        aria-describedby={id}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={pointed ?? last}
        aria-valuetext={`${time ?? "Now"}: ${lines.map((line, index) => `${line.label} ${shown[index]}`).join(", ")}`}
        onKeyDown={onKeyDown}
        onBlur={() => pointAt(null)}
      >
        <div className="time-canvas" ref={host} />
        {time && <time data-side={(pointed ?? 0) > last / 2 ? "start" : "end"}>{time}</time>}
        {isEmpty && <p>{empty}</p>}
      </div>
      <p id={id} hidden>
        {summary}
      </p>
    </div>
  );
}

function Swatch({ index }: { index: number }): ReactElement {
  const { token, dash } = penOf(index);
  return (
    <svg width="13" height="2" aria-hidden="true" style={{ stroke: `var(${token})` }}>
      <path d="M0 1H13" strokeWidth="2" strokeDasharray={dash.join(" ")} />
    </svg>
  );
}
