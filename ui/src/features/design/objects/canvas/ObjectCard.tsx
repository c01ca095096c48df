import { Plus, Users } from "lucide-react";
import { memo, type ReactElement } from "react";
import { Badge } from "../../../../components/Badge";
import { count, rate } from "../../../../components/format";
import { useJumps } from "../../../../components/jumps";
import { Distant } from "../../diagram/CardView";
import type { Mark } from "../../diagram/look";
import { useEditor } from "../../editor";
import { ELEMENT_ICONS } from "../../icons";
import { hasObjects } from "../../modes";
import { HazardIcon } from "../dock/Hazards";
import { named } from "../estate";
import { useFigures } from "../figures";
import { STANDINGS, toneOf, traitsOf } from "../words";
import { type Card, isSource } from "./picture";

type Props = {
  card: Card;
  editable: boolean;
  chosen: boolean;
  dim: boolean;
  aimedAt: boolean;
  mark: Mark | undefined;
};

export const ObjectCard = memo(function ObjectCard({
  card,
  editable,
  chosen,
  dim,
  aimedAt,
  mark,
}: Props): ReactElement {
  const { id, x, y, width, height, name, node, hazards, distant } = card;
  const { kind, standing, policy } = node;
  const { select, design } = useEditor();
  const { showFigures } = useJumps();
  const figures = useFigures(id);
  const Icon = ELEMENT_ICONS[kind];
  const facts = standing === "missing" ? "does not exist" : [node.type, ...traitsOf(node)].join(" · ");
  // Before anything is adopted, every card would say so.
  const isOrdinary = standing === "listed" || (standing === "unlisted" && !hasObjects(design.solution.plain));

  return (
    <div
      className={`card object ${kind}`}
      style={{ left: x, top: y, width, height }}
      data-card={id}
      data-standing={standing}
      data-hazard={hazards && toneOf(hazards)}
      data-chosen={chosen || undefined}
      data-dim={dim || undefined}
      data-aimed-at={aimedAt || undefined}
      data-mark={mark?.tone}
    >
      <button
        type="button"
        className="card-title"
        tabIndex={-1}
        aria-pressed={chosen}
        title={name}
        // The canvas handles the pointer. A click without one comes from a screen reader.
        onClick={({ detail }) => detail === 0 && select(named(node))}
      >
        <Icon role="img" aria-label={kind} />
        <span className="grow truncate keep-end">
          <bdi dir="ltr">{name}</bdi>
        </span>
        {hazards && <HazardIcon hazards={hazards} />}
      </button>
      <div className="card-facts">
        <span className="grow truncate">{facts}</span>
        {figures?.depth !== undefined && (
          <button
            type="button"
            className="card-backlog lead live"
            title="Messages and consumers. Show its figures"
            tabIndex={chosen ? 0 : -1}
            onClick={() => showFigures("queue", name)}
          >
            <span>
              <strong>{count(figures.depth)}</strong>
              {(figures.depth ?? 0) < 1000 && facts.length < 8 && " queued"}
            </span>
            <Users role="img" aria-label="Consumers" />
            {count(figures.consumers ?? null)}
          </button>
        )}
      </div>
      <div className="card-foot">
        {figures?.in ? (
          <span className="badge card-rate live" title="Messages a second that arrive">
            {rate(figures.in)}
          </span>
        ) : undefined}
        {policy !== null && (
          <span className="badge card-policy" title={`The policy ${policy} applies`}>
            <ELEMENT_ICONS.policy role="img" aria-label="Policy" />
            <span className="truncate keep-end">
              <bdi dir="ltr">{policy}</bdi>
            </span>
          </span>
        )}
      </div>
      <Distant side="in" arrows={distant.in} />
      <Distant side="out" arrows={distant.out} />
      {editable && isSource(node) && (
        <span className="port" title="Drag to a queue or an exchange to bind it">
          <Plus />
        </span>
      )}
      {mark && (
        <Badge tone={mark.tone} title={mark.reason}>
          {mark.label}
        </Badge>
      )}
      {!mark && !isOrdinary && (
        <Badge tone={standing === "missing" ? "bad" : "neutral"} title={STANDINGS[standing].about}>
          {STANDINGS[standing].word}
        </Badge>
      )}
    </div>
  );
});
