import { Funnel, OctagonX, TriangleAlert } from "lucide-react";
import { memo, type ReactElement } from "react";
import { rate } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { curve, curvePath, headPath, middleOf } from "./geometry";
import { useFigures } from "./inspect";
import { useLive } from "./live";
import type { ArrowState } from "./look";
import type { Arrow } from "./picture";

type Props = { arrow: Arrow; state: ArrowState };

export const ArrowLine = memo(function ArrowLine({ arrow, state }: Props): ReactElement {
  const { id, edge, from, to } = arrow;
  const isFlowing = useLive((live) => Boolean(live.arrows[id]?.rate));
  const pressure = useLive((live) => live.tones[id]);
  const line = curve(from, to);
  const label = `${edge.party} ${edge.direction}s ${edge.patterns.join(", ")}`;
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: an SVG group is not interactive
    <g
      className="arrow"
      role="graphics-symbol"
      aria-label={label}
      data-link={id}
      data-state={state}
      data-conditional={edge.conditional || undefined}
      data-flowing={isFlowing || undefined}
      data-pressure={pressure}
    >
      <title>{label}</title>
      <path className="arrow-grip" d={curvePath(line)} />
      <path className="arrow-line" d={curvePath(line)} />
      <path className="arrow-head" d={headPath(line)} />
    </g>
  );
});

export const ArrowLabel = memo(function ArrowLabel({ arrow, state }: Props): ReactElement | undefined {
  const facts = useLive((live) => live.arrows[arrow.id]);
  const { showFigures } = useJumps();
  const figures = useFigures();
  const { party, direction, topic, conditional } = arrow.edge;
  if (!facts && !conditional) return undefined;
  const { queue, pressure } = facts ?? {};
  const Icon = pressure?.tone === "bad" ? OctagonX : TriangleAlert;
  const { x, y } = middleOf(curve(arrow.from, arrow.to));
  return (
    <span
      className="arrow-label"
      data-link={arrow.id}
      data-dim={state === "dim" || undefined}
      data-pressure={pressure?.tone}
      style={{ left: x, top: y }}
    >
      {conditional && (
        <span className="arrow-condition">
          <Funnel /> if
        </span>
      )}
      {facts && (
        <button
          type="button"
          className="arrow-rate lead live"
          aria-label={`${party} ${direction}s ${topic} at ${rate(facts.rate ?? null)}`}
          title={pressure?.about ?? "Messages a second. Show the figures"}
          tabIndex={state === "chosen" || state === "near" ? 0 : -1}
          onClick={() => (queue ? showFigures("queue", queue) : figures.ofTopic(topic))}
        >
          {pressure && <Icon />}
          {rate(facts.rate ?? null)}
        </button>
      )}
    </span>
  );
});
