import { Handle, type NodeProps, Position } from "@xyflow/react";
import { CircleAlert, CircleDashed, TriangleAlert } from "lucide-react";
import { type ReactElement, type ReactNode, useContext } from "react";
import { sumKnown } from "../../../api/broker";
import { Badge } from "../../../components/Badge";
import { count, counted } from "../../../components/format";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import type { Card, CardNode, TitleNode } from "./graph";
import { elementOf, SUBTOPIC_ROWS } from "./layout";
import { LiveContext } from "./live";

export function TopicCard({ data }: NodeProps<CardNode>): ReactElement {
  const { lines } = data;
  const shown = lines.length > SUBTOPIC_ROWS ? lines.slice(0, SUBTOPIC_ROWS - 1) : lines;
  return (
    <Frame card={data}>
      {lines.length > 0 && (
        <ul className="card-subtopics">
          {shown.map((name) => (
            <li key={name} className="mono truncate">
              {name}
            </li>
          ))}
          {shown.length < lines.length && <li>and {lines.length - shown.length} more</li>}
        </ul>
      )}
    </Frame>
  );
}

export function PartyCard({ data }: NodeProps<CardNode>): ReactElement {
  const live = useContext(LiveContext);
  const { name, lane } = data.box;
  const queues = lane === "receive" ? live.queues.get(name) : undefined;
  const failed = lane === "receive" ? (live.failures.get(name) ?? 0) : 0;
  const patterns = data.lines.join(", ");

  return (
    <Frame card={data}>
      <div className="card-facts">
        {queues ? (
          <span className="grow truncate live">
            <strong>{count(sumKnown(queues.map(({ total }) => total)))}</strong> queued
          </span>
        ) : (
          <span className={`grow truncate ${patterns && "mono"}`}>{patterns || "No subscriptions"}</span>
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
    </Frame>
  );
}

export function LaneTitle({ data }: NodeProps<TitleNode>): ReactElement {
  return <h2 className="lane-title">{data.title}</h2>;
}

function Frame({ card, children }: { card: Card; children: ReactNode }): ReactElement {
  const { box, problem, chosen } = card;
  const { select } = useEditor();
  const undeployed = useContext(LiveContext).undeployed.has(box.id);
  const element = elementOf(box);
  const Icon = ELEMENT_ICONS[element.kind];

  return (
    <div className={`card ${element.kind}`} data-undeployed={undeployed || undefined}>
      <button
        type="button"
        className="card-title"
        aria-pressed={chosen}
        title={box.name}
        onClick={() => select(element)}
      >
        <Icon />
        <span className="grow truncate">{box.name}</span>
        {problem?.severity === "error" && (
          <CircleAlert className="text-bad" role="img" aria-label={problem.message} />
        )}
        {problem?.severity === "warning" && (
          <TriangleAlert className="text-warning" role="img" aria-label={problem.message} />
        )}
      </button>
      {children}
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <Handle type="source" position={Position.Right} isConnectable={false} />
      {undeployed && (
        <Badge tone="accent" icon={CircleDashed}>
          Not deployed
        </Badge>
      )}
    </div>
  );
}
