import { CircleAlert, CircleDashed, Plus, TriangleAlert } from "lucide-react";
import { memo, type ReactElement, useContext } from "react";
import { sumKnown } from "../../../api/broker";
import { Badge } from "../../../components/Badge";
import { count, counted } from "../../../components/format";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { DriftBadge } from "./drift";
import { elementOf } from "./layout";
import { LiveContext } from "./live";
import type { Mark } from "./look";
import type { Card } from "./picture";

type Props = { card: Card; chosen: boolean; dim: boolean; aimedAt: boolean; mark: Mark | undefined };

export const CardView = memo(function CardView({ card, chosen, dim, aimedAt, mark }: Props): ReactElement {
  const { id, x, y, width, height, name, lines, problem, distant } = card;
  const { select } = useEditor();
  const live = useContext(LiveContext);
  const [undeployed, drift] = [live.undeployed.has(id), live.drift.get(id)];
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
      {element.kind === "party" && <PartyFacts card={card} />}
      {element.kind === "topic" && lines.length > 0 && (
        <ul className="card-subtopics">
          {lines.map((line) => (
            <li key={line} className="mono truncate">
              {line}
            </li>
          ))}
        </ul>
      )}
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

function PartyFacts({ card: { name, lane, lines } }: { card: Card }): ReactElement {
  const live = useContext(LiveContext);
  const queues = lane === "receive" ? live.queues.get(name) : undefined;
  const failed = lane === "receive" ? (live.failures.get(name) ?? 0) : 0;
  const patterns = lines.join(", ");

  return (
    <div className="card-facts">
      {queues ? (
        <span className="grow truncate live">
          <strong>{count(sumKnown(queues.map(({ total }) => total)))}</strong> queued
        </span>
      ) : (
        <span className={`grow truncate ${patterns && "mono"}`}>{patterns || "Not connected"}</span>
      )}
      {failed > 0 && (
        <button
          type="button"
          className="badge tone-bad"
          aria-label={`Open ${counted(failed, "failed message")} of ${name}`}
          onClick={() => live.showFailed(name)}
        >
          <CircleAlert />
          {count(failed)} failed
        </button>
      )}
    </div>
  );
}

function Distant({ side, arrows }: { side: "in" | "out"; arrows: number }): ReactElement | false {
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
