import { Funnel } from "lucide-react";
import { memo, type ReactElement, useContext } from "react";
import type { QueueRow } from "../../../api/generated";
import { rate } from "../../../components/format";
import { curve, curvePath, headPath, middleOf } from "./geometry";
import { LiveContext } from "./live";
import type { ArrowState } from "./look";
import type { Arrow } from "./picture";

type Props = { arrow: Arrow; state: ArrowState };

export const ArrowLine = memo(function ArrowLine({ arrow, state }: Props): ReactElement {
  const { id, edge, from, to } = arrow;
  const queue = useQueue(arrow);
  const line = curve(from, to);
  const label = `${edge.party} ${edge.direction}s ${edge.patterns.join(", ")}`;
  return (
    <g
      className="arrow"
      aria-label={label}
      data-link={id}
      data-state={state}
      data-conditional={edge.conditional || undefined}
      data-flowing={Boolean(queue?.incoming_rate) || undefined}
    >
      <title>{label}</title>
      <path className="arrow-grip" d={curvePath(line)} />
      <path className="arrow-line" d={curvePath(line)} />
      <path className="arrow-head" d={headPath(line)} />
    </g>
  );
});

export const ArrowLabel = memo(function ArrowLabel({ arrow, state }: Props): ReactElement | undefined {
  const queue = useQueue(arrow);
  if (!queue && !arrow.edge.conditional) return undefined;
  const { x, y } = middleOf(curve(arrow.from, arrow.to));
  return (
    <span
      className="arrow-label"
      data-link={arrow.id}
      data-dim={state === "dim" || undefined}
      style={{ left: x, top: y }}
    >
      {arrow.edge.conditional && (
        <span className="arrow-condition">
          <Funnel /> if
        </span>
      )}
      {queue && <span className="live">{rate(queue.incoming_rate)}</span>}
    </span>
  );
});

// The broker counts what enters a queue, but not which party sent it.
function useQueue({ edge }: Arrow): QueueRow | undefined {
  const { queues } = useContext(LiveContext);
  if (edge.direction !== "receive") return undefined;
  return queues.get(edge.party)?.find(({ owner }) => owner?.topic === edge.topic);
}
