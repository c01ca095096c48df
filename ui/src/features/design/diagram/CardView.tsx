import { CircleAlert, CircleDashed, Plus, TriangleAlert } from "lucide-react";
import { memo, type ReactElement } from "react";
import { Badge } from "../../../components/Badge";
import { count, counted } from "../../../components/format";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { CardFoot, HealthMark, PartyFacts } from "./CardParts";
import { DriftBadge } from "./drift";
import { elementOf } from "./layout";
import { useLive } from "./live";
import type { Mark } from "./look";
import type { Card } from "./picture";

type Props = { card: Card; chosen: boolean; dim: boolean; aimedAt: boolean; mark: Mark | undefined };

export const CardView = memo(function CardView({ card, chosen, dim, aimedAt, mark }: Props): ReactElement {
  const { id, x, y, width, height, name, lines, problem, distant } = card;
  const { select } = useEditor();
  const facts = useLive((live) => live.cards[id]) ?? {};
  const { undeployed, drift, pressure, health } = facts;
  const parts = { card, facts, tabIndex: chosen ? 0 : -1 };
  const element = elementOf(card);
  const Icon = ELEMENT_ICONS[element.kind];

  return (
    <div
      className={`card ${element.kind}`}
      style={{ left: x, top: y, width, height }}
      data-card={id}
      data-chosen={chosen || undefined}
      data-dim={dim || undefined}
      data-aimed-at={aimedAt || undefined}
      data-mark={mark?.tone}
      data-drift={drift ? true : undefined}
      data-pressure={pressure?.tone}
      data-health={health?.state}
      data-undeployed={undeployed || undefined}
    >
      <button
        type="button"
        className="card-title"
        tabIndex={-1}
        aria-pressed={chosen}
        title={name}
        // The canvas handles the pointer. A click without one comes from a screen reader.
        onClick={({ detail }) => detail === 0 && select(element)}
      >
        <Icon />
        <span className="grow truncate">{name}</span>
        {problem?.severity === "error" && (
          <CircleAlert className="text-bad" role="img" aria-label={problem.message} />
        )}
        {problem?.severity === "warning" && (
          <TriangleAlert className="text-warning" role="img" aria-label={problem.message} />
        )}
      </button>
      <HealthMark {...parts} />
      {element.kind === "party" && <PartyFacts {...parts} />}
      {element.kind === "topic" && lines.length > 0 && (
        <ul className="card-subtopics">
          {lines.map((line) => (
            <li key={line} className="mono truncate">
              {line}
            </li>
          ))}
        </ul>
      )}
      <CardFoot {...parts} />
      <Distant side="in" arrows={distant.in} />
      <Distant side="out" arrows={distant.out} />
      <span
        className="port"
        title={
          element.kind === "topic" ? "Drag to a party that receives it" : "Drag to a topic that it sends"
        }
      >
        <Plus />
      </span>
      {mark && (
        <Badge tone={mark.tone} title={mark.reason}>
          {mark.label}
        </Badge>
      )}
      {!mark && drift && <DriftBadge name={name} steps={drift} />}
      {!mark && !drift && undeployed && (
        <Badge tone="accent" icon={CircleDashed}>
          Not deployed
        </Badge>
      )}
    </div>
  );
});

export function Distant({ side, arrows }: { side: "in" | "out"; arrows: number }): ReactElement | false {
  return (
    arrows > 0 && (
      <span
        className={`distant ${side}`}
        title={`${counted(arrows, "connection")} to cards far away. Select this card to draw them, or focus on it.`}
      >
        +{count(arrows)}
      </span>
    )
  );
}
