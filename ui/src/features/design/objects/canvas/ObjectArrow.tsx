import { CornerDownRight, MailX } from "lucide-react";
import { memo, type ReactElement } from "react";
import { curvePath, headPath, pointOn } from "../../diagram/geometry";
import type { ArrowState } from "../../diagram/look";
import { useLive } from "../figures";
import { LINK_WORDS, termsOf } from "../words";
import { type Arrow, lineOf } from "./picture";

type Props = { arrow: Arrow; state: ArrowState };

export const ObjectLine = memo(function ObjectLine({ arrow, state }: Props): ReactElement {
  const { id, link, from, to } = arrow;
  // The broker has no rate for a binding, but none can be busy unless both of its ends are.
  const isFlowing = useLive(
    ({ figures, staleSince }) =>
      link.kind === "binding" &&
      staleSince === null &&
      Boolean(figures.get(from.id)?.out && figures.get(to.id)?.in),
  );
  const line = lineOf(arrow);
  const label = `${from.name} ${LINK_WORDS[link.kind]} ${to.name}`;
  return (
    // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: an SVG group is not interactive
    <g
      className="arrow"
      role="graphics-symbol"
      aria-label={label}
      data-link={id}
      data-kind={link.kind}
      data-state={state}
      data-flowing={isFlowing || undefined}
    >
      <title>{label}</title>
      <path className="arrow-grip" d={curvePath(line)} />
      <path className="arrow-line" d={curvePath(line)} />
      <path className="arrow-head" d={headPath(line)} />
    </g>
  );
});

export const ObjectLabel = memo(function ObjectLabel({ arrow, state }: Props): ReactElement | undefined {
  const { kind, bindings } = arrow.link;
  // The count of further bindings must outlast a key that is cut short.
  const more = bindings.length > 1 ? `+${bindings.length - 1}` : "";
  const label = more ? arrow.link.label.replace(/ \+\d+$/, "") : arrow.link.label;
  if (kind === "binding" && label === "" && !more) return undefined;
  const line = lineOf(arrow);
  // Half-way, the label of an arrow that leads back would lie on those of the arrows that lead there.
  const { x, y } = pointOn(line, arrow.to.x < arrow.from.x ? 0.36 : 0.5);
  const word = { binding: "", dead_letter: "dead letters", alternate: "alternate" }[kind];
  return (
    <span
      className="arrow-label object-label"
      title={
        word
          ? [word, label].filter(Boolean).join(": ")
          : bindings
              .slice(0, 20)
              .map(({ binding }) => termsOf(binding))
              .join("\n")
      }
      data-link={arrow.id}
      data-kind={kind}
      data-state={state}
      data-dim={state === "dim" || undefined}
      style={{ left: x, top: y }}
    >
      {kind === "dead_letter" && <MailX />}
      {kind === "alternate" && <CornerDownRight />}
      <span className={label ? "mono truncate" : undefined}>{label || word}</span>
      {more && <strong>{more}</strong>}
    </span>
  );
});
