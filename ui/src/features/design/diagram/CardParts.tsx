// The live parts of a card. They are tab stops only while it is selected, as there may be hundreds of cards.

import { CircleAlert, Inbox, OctagonX, TriangleAlert, Users } from "lucide-react";
import type { ReactElement } from "react";
import { count, counted, rate } from "../../../components/format";
import { HEALTH } from "../../../components/HealthBadge";
import { useJumps } from "../../../components/jumps";
import { LinkMark, useLinksOf } from "../links/LinkMark";
import type { CardFacts } from "./facts";
import { useFigures } from "./inspect";
import type { Card } from "./picture";

type Props = { card: Card; facts: CardFacts; tabIndex: number };

export function HealthMark({ card, facts: { health }, tabIndex }: Props): ReactElement | undefined {
  const showHealth = useShowHealth(card);
  if (!health) return undefined;
  const { word, tone, icon: Icon } = HEALTH[health.state];
  return (
    <button
      type="button"
      className={`card-health lead tone-${tone}`}
      data-state={health.state}
      aria-label={`Health of ${card.name}: ${word}`}
      title={`${word}. ${health.reason}`}
      tabIndex={tabIndex}
      onClick={showHealth}
    >
      <Icon />
    </button>
  );
}

export function PartyFacts({ card: { name, lines }, facts, tabIndex }: Props): ReactElement {
  const { showFailed } = useJumps();
  const figures = useFigures();
  const { backlog, failed = 0 } = facts;
  const patterns = lines.join(", ");
  // Beside a count of failures, there is room for long numbers or for the word.
  const isCrowded = failed > 0 && `${backlog?.total}${failed}`.length > 3;

  return (
    <div className="card-facts">
      {backlog ? (
        <button
          type="button"
          className="card-backlog lead live"
          title={`Show the figures of ${backlog.queues.length === 1 ? "its queue" : "one of its queues"}`}
          tabIndex={tabIndex}
          onClick={() => figures.ofQueues(backlog.queues)}
        >
          {isCrowded && <Inbox role="img" aria-label="Queued" />}
          <span className="truncate">
            <strong>{count(backlog.total)}</strong> {!isCrowded && "queued"}
          </span>
          <Users role="img" aria-label="Consumers" />
          {count(backlog.consumers)}
        </button>
      ) : (
        <span className={`grow truncate ${patterns && "mono"}`}>{patterns || "Not connected"}</span>
      )}
      {failed > 0 && (
        <button
          type="button"
          className="badge tone-bad"
          aria-label={`Open ${counted(failed, "failed message")} of ${name}`}
          tabIndex={tabIndex}
          onClick={() => showFailed({ party: name })}
        >
          {!isCrowded && <CircleAlert />}
          {count(failed)} failed
        </button>
      )}
    </div>
  );
}

/** On the lower edge: a topic's rate and links, and the card's part in back-pressure. */
export function CardFoot({ card, facts, tabIndex }: Props): ReactElement | undefined {
  const showHealth = useShowHealth(card);
  const figures = useFigures();
  const { pressure } = facts;
  const links = useLinksOf(card.lane === "topic" ? card.name : null);
  if (facts.rate === undefined && !pressure && links.length === 0) return undefined;
  return (
    <div className="card-foot">
      {facts.rate !== undefined && (
        <button
          type="button"
          className="badge card-rate live tone-neutral"
          title={`Messages a second that are sent to ${card.name}. Show its figures`}
          tabIndex={tabIndex}
          onClick={() => figures.ofTopic(card.name)}
        >
          {rate(facts.rate)}
        </button>
      )}
      <LinkMark links={links} sum={facts.links} brief={pressure !== undefined} tabIndex={tabIndex} />
      {pressure && (
        <button
          type="button"
          className={`badge card-pressure tone-${pressure.tone}`}
          title={pressure.about}
          tabIndex={tabIndex}
          onClick={showHealth}
        >
          {pressure.tone === "bad" ? <OctagonX /> : <TriangleAlert />}
          {pressure.label}
        </button>
      )}
    </div>
  );
}

function useShowHealth({ lane, name }: Card): () => void {
  const { showHealth } = useJumps();
  return () => showHealth({ kind: lane === "topic" ? "topic" : "party", name });
}
