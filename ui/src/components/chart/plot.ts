// uPlot, dressed in the interface's tokens. It draws on a canvas, which takes no CSS, so colours are read at each draw.

import uPlot from "uplot";
import type { Series, Unit } from "../../api/generated";
import { ticks } from "./axis";
import { levelLabel, levels, specks, type Values } from "./lines";
import "uplot/dist/uPlot.min.css";

/** Lines differ by dash too, which also keeps two that coincide in sight. Red, amber and green are for state. */
const PENS = [
  { token: "--focus", dash: [] },
  { token: "--code-string", dash: [5, 3] },
  { token: "--code-literal", dash: [2, 2] },
  { token: "--text-muted", dash: [8, 2, 2, 2] },
];

export type Pen = { token: string; dash: number[] };

export function penOf(index: number): Pen {
  return PENS[index % PENS.length] as Pen;
}

const FONT = '11px "Inter Variable", system-ui, sans-serif';
const TICK_SPACING = 75;
/** Pixels. A shorter stroke is drawn as a dot. */
const SHORTEST_STROKE = 3;

/** Draws lines of these units for as long as the host is on screen. The function that it returns ends that. */
export function createPlot(
  host: HTMLElement,
  units: Unit[],
  onHover: (index: number | null) => void,
): [uPlot, () => void] {
  const scales = [...new Set(units)];
  const colours = new Map<string, string>();
  const colour = (token: string) => (): string => {
    if (!colours.has(token)) {
      host.style.color = `var(${token})`;
      colours.set(token, getComputedStyle(host).color);
    }
    return colours.get(token) as string;
  };
  const marks = new Map<Unit, number[]>();
  const axis = { font: FONT, stroke: colour("--text-muted"), ticks: { show: false } };

  const options: uPlot.Options = {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, scales.length > 1 ? 0 : 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { size: 7 } },
    hooks: { setCursor: [({ cursor }) => onHover(cursor.idx ?? null)] },
    scales: {
      x: { time: false },
      ...Object.fromEntries(
        scales.map((unit): [string, uPlot.Scale] => [
          unit,
          {
            range(_, lowest, highest) {
              const found = levels(lowest ?? 0, highest ?? 0, unit);
              marks.set(unit, found);
              return [found[0] ?? 0, found.at(-1) ?? 1];
            },
          },
        ]),
      ),
    },
    axes: [
      {
        ...axis,
        size: 24,
        grid: { show: false },
        splits: (plot) => timeTicks(plot).map(({ time }) => time),
        values: (plot) => timeTicks(plot).map(({ label }) => label),
      },
      ...scales.slice(0, 2).map(
        (unit, index): uPlot.Axis => ({
          ...axis,
          scale: unit,
          side: index === 0 ? 3 : 1,
          size: unit === "bytes" ? 60 : 50,
          space: 1,
          grid: { show: index === 0, stroke: colour("--line"), width: 1 },
          splits: () => marks.get(unit) ?? [],
          values: (_, splits) => splits.map((value) => levelLabel(value, unit)),
        }),
      ),
    ],
    series: [
      {},
      ...units.map((unit, index): uPlot.Series => {
        const { token, dash } = penOf(index);
        const stroke = colour(token);
        return {
          scale: unit,
          stroke,
          width: 1.5,
          dash: dash.map((length) => length * devicePixelRatio),
          fill: index === 0 ? () => stroke().replace(")", ", 0.08)") : undefined,
          points: { show: false, size: 4, fill: stroke, filter: dots },
        };
      }),
    ],
  };

  const plot = new uPlot(options, [[], ...units.map(() => [])], host);
  const repaint = (): void => {
    colours.clear();
    plot.redraw(false);
  };
  const resizing = new ResizeObserver(() =>
    plot.setSize({ width: host.clientWidth, height: host.clientHeight }),
  );
  resizing.observe(host);
  const theming = new MutationObserver(repaint);
  theming.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", repaint);
  return [
    plot,
    () => {
      resizing.disconnect();
      theming.disconnect();
      system.removeEventListener("change", repaint);
      plot.destroy();
    },
  ];
}

export function plotData({ start, step, lines }: Series): uPlot.AlignedData {
  const times = lines[0]?.values.map((_, index) => start + index * step) ?? [];
  return [times, ...lines.map(({ values }) => values)];
}

function timeTicks(plot: uPlot): ReturnType<typeof ticks> {
  const { min, max } = plot.scales.x ?? {};
  return min && max ? ticks(min, max, plot.width / TICK_SPACING) : [];
}

function dots(plot: uPlot, line: number): number[] | null {
  const values = plot.data[line] as Values;
  const found = specks(values, 1 + Math.ceil((SHORTEST_STROKE * values.length) / plot.width));
  return found.length > 0 ? found : null;
}
