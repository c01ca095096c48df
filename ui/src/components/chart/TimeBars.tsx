import { type KeyboardEvent, type PointerEvent, type ReactElement, useState } from "react";
import { count, counted } from "../format";
import { useWidth } from "../width";
import { duration, period, ticks } from "./axis";
import "./chart.css";

type Props = {
  label: string;
  /** What is counted, in the singular. */
  unit: string;
  /** Bar `n` stands for `step` milliseconds from `start + n * step`. */
  start: number;
  step: number;
  counts: number[];
  onChoose?: (from: number, to: number) => void;
};

const TICK_WIDTH = 90;

/** Counts over time. A click, a drag, or the arrow keys with Shift and Enter choose a period. */
export function TimeBars({ label, unit, start, step, counts, onChoose }: Props): ReactElement {
  const [ref, width] = useWidth();
  const [marked, setMarked] = useState<{ anchor: number; head: number } | null>(null);
  const within = (bar: number): number => Math.max(0, Math.min(counts.length - 1, bar));
  const timeOf = (bar: number): number => start + bar * step;
  const percent = (bars: number): string => `${(100 * bars) / counts.length}%`;
  const peak = Math.max(1, ...counts);

  const head = within(marked?.head ?? counts.length);
  const anchor = within(marked?.anchor ?? head);
  const [from, to] = [Math.min(anchor, head), Math.max(anchor, head) + 1];
  const sum = counts.slice(from, to).reduce((sum, bar) => sum + bar, 0);
  const when = period(timeOf(from), timeOf(to));

  function point(event: PointerEvent): void {
    const box = event.currentTarget.getBoundingClientRect();
    const bar = within(Math.floor(((event.clientX - box.left) / box.width) * counts.length));
    const isDrag = event.currentTarget.hasPointerCapture(event.pointerId);
    setMarked({ anchor: isDrag ? anchor : bar, head: bar });
  }

  function choose(): void {
    if (sum > 0) onChoose?.(timeOf(from), timeOf(to));
    setMarked(null);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const distance = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (distance !== undefined) {
      const next = within(head + distance);
      setMarked({ anchor: event.shiftKey ? anchor : next, head: next });
    } else if (event.key === "Enter") choose();
    else return;
    event.preventDefault();
  }

  return (
    <div className="chart" ref={ref}>
      <div className="chart-caption" aria-hidden>
        {marked ? (
          <>
            <strong>{counted(sum, unit)}</strong> {when}
          </>
        ) : (
          `${label} per ${duration(step).replace(/^1 /, "")}`
        )}
        <span className="chart-peak">{count(peak)}</span>
      </div>
      <div
        className="chart-plot"
        role="slider"
        tabIndex={0}
        aria-label={`${label} over time`}
        aria-valuemin={0}
        aria-valuemax={counts.length - 1}
        aria-valuenow={head}
        aria-valuetext={`${counted(sum, unit)}, ${when}`}
        onKeyDown={onKeyDown}
        onFocus={() => setMarked(marked ?? { anchor, head })}
        onBlur={() => setMarked(null)}
        onPointerMove={point}
        onPointerLeave={() => setMarked(null)}
        onPointerDown={(event) => {
          point(event);
          if (event.button === 0) event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerUp={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && choose()}
      >
        {counts.map((value, bar) => (
          <span key={timeOf(bar)} data-marked={(marked && bar >= from && bar < to) || undefined}>
            {value > 0 && <i style={{ height: `${(100 * value) / peak}%` }} />}
          </span>
        ))}
      </div>
      <div className="chart-axis" aria-hidden>
        {ticks(start, timeOf(counts.length), width / TICK_WIDTH).map(({ time, label }) => {
          const share = (time - start) / step / counts.length;
          // A label at an end would be cut off, were it centred on its time.
          const side = share * width < 28 ? "start" : (1 - share) * width < 28 ? "end" : undefined;
          return (
            <span key={time} data-side={side} style={{ left: percent((time - start) / step) }}>
              {label}
            </span>
          );
        })}
      </div>
    </div>
  );
}
