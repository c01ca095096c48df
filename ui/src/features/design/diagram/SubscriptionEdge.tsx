import { BaseEdge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import { Funnel } from "lucide-react";
import { type ReactElement, useContext } from "react";
import { rate } from "../../../components/format";
import type { Arrow } from "./graph";
import { LiveContext } from "./live";

export function SubscriptionEdge({
  sourceX,
  sourceY,
  targetX,
  targetY,
  data,
}: EdgeProps<Arrow>): ReactElement | undefined {
  const { queues } = useContext(LiveContext);
  if (!data) return undefined;

  // The broker counts what enters a queue, but not which party sent it.
  const queue =
    data.direction === "receive"
      ? queues.get(data.party)?.find(({ owner }) => owner?.topic === data.topic)
      : undefined;
  const tip = targetX - 2;
  const end = tip - 6;
  const middle = (sourceX + end) / 2;

  return (
    <g
      className="arrow"
      data-conditional={data.conditional || undefined}
      data-chosen={data.chosen || undefined}
      data-flowing={Boolean(queue?.incoming_rate) || undefined}
    >
      <title>{data.patterns.join(", ")}</title>
      <BaseEdge
        path={`M${sourceX},${sourceY} C${middle},${sourceY} ${middle},${targetY} ${end},${targetY}`}
      />
      <path className="arrow-head" d={`M${tip},${targetY} l-7,-4 v8 z`} />
      {(queue || data.conditional) && (
        <EdgeLabelRenderer>
          <span
            className="arrow-label"
            style={{
              transform: `translate(-50%, -50%) translate(${middle}px, ${(sourceY + targetY) / 2}px)`,
            }}
          >
            {data.conditional && (
              <span className="arrow-condition">
                <Funnel /> if
              </span>
            )}
            {queue && <span className="live">{rate(queue.incoming_rate)}</span>}
          </span>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}
