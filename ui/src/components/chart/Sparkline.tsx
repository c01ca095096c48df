import type { ReactElement } from "react";
import { figure } from "../format";
import type { Values } from "./lines";
import "./time-chart.css";

const [WIDTH, HEIGHT, POINTS] = [48, 16, 32];

/** The shape of a count, from 0 to its own peak, with the newest value at the right. */
export function Sparkline({ values }: { values: Values }): ReactElement | undefined {
  const known = values.filter((value) => value !== null);
  if (known.length === 0) return undefined;
  const peak = Math.max(...known);
  const spacing = (WIDTH - 2) / (Math.max(POINTS, values.length) - 1);
  const path = values.map((value, index) => {
    if (value === null) return "";
    const x = WIDTH - 1 - (values.length - 1 - index) * spacing;
    const point = `${x.toFixed(1)} ${(HEIGHT - 1 - (value / (peak || 1)) * (HEIGHT - 2)).toFixed(1)}`;
    // With round ends, a stroke of no length is a dot.
    return (values[index - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
  });
  const [first, last] = [known[0], known.at(-1)].map((value) => figure(value ?? null, "count"));
  return (
    <svg className="sparkline" width={WIDTH} height={HEIGHT} role="img" data-quiet={peak === 0 || undefined}>
      <title>{`From ${first} to ${last}, at most ${figure(peak, "count")}`}</title>
      <path d={path.join("")} />
    </svg>
  );
}
