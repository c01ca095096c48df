import { ChevronRight, Timer } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Endpoint, EndpointKind, FindingKind, HealthEvent } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import {
  CAUSES,
  countdown,
  FINDING_TITLES,
  isBrokerWide,
  sendersFate,
  toneOf,
} from "../../../components/findings";
import { count } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { Name } from "../cells";
import { LevelIcon, Span } from "./Events";

type Props = { finding: HealthEvent; onEndpoint: (endpoint: Endpoint) => void; children: ReactNode };

const QUEUE_STAGES: Partial<Record<FindingKind, string>> = {
  senders_refused: "Queue full",
  queue_full: "Queue full",
  queue_filling: "Queue filling",
  queue_growing: "Queue growing",
};

const MOST_SENDERS = 3;

/** One case of back-pressure, read in the direction that it spreads: from its cause to the senders. */
export function FlowChain({ finding, onEndpoint, children }: Props): ReactElement {
  const { showFigures } = useJumps();
  const { kind, cause, party, queue, topic, node, senders } = finding;
  const [tone, isWide, left] = [toneOf(finding), isBrokerWide(finding), countdown(finding)];
  // The alarm that blocks them has a chain of its own, which names the backlog.
  const isTraced = kind !== "connections_blocked";
  const named = (kind: EndpointKind, name: string): ReactElement => (
    <Name key={name} name={name} onClick={() => onEndpoint({ kind, name })} />
  );

  return (
    <article className={`flow tone-${tone}`} aria-label={FINDING_TITLES[kind]}>
      <header className="row">
        <LevelIcon event={finding} />
        <strong>{FINDING_TITLES[kind]}</strong>
        {left && (
          <Badge tone={tone} icon={Timer}>
            {left}
          </Badge>
        )}
        <Span event={finding} />
        <span className="grow" />
        {children}
      </header>
      <ol className="flow-chain" aria-label="From the cause to the senders">
        {isTraced && cause && (
          <Link title={`${isWide ? "Likely cause" : "Cause"}: ${CAUSES[cause].toLowerCase()}`}>
            {party !== null ? named("party", party) : queue !== null && named("queue", queue)}
          </Link>
        )}
        {isTraced && queue !== null && (
          <Link title={QUEUE_STAGES[kind] ?? "Largest backlog"}>
            <Name name={queue} onClick={() => showFigures("queue", queue)} />
          </Link>
        )}
        {topic !== null && !isWide && <Link title="Topic">{named("topic", topic)}</Link>}
        {node !== null && (
          <Link title={FINDING_TITLES[kind]}>
            <Name name={node} onClick={() => showFigures("node", node)} />
          </Link>
        )}
        {senders.length > 0 && (
          <Link title={`Senders: ${sendersFate(finding).toLowerCase()}`}>
            {senders.slice(0, MOST_SENDERS).map((sender) => named("party", sender))}
            {senders.length > MOST_SENDERS && (
              <span className="muted">+{count(senders.length - MOST_SENDERS)}</span>
            )}
          </Link>
        )}
      </ol>
      <p>
        {finding.text}. <span className="muted">{finding.advice}</span>
      </p>
    </article>
  );
}

function Link({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <li>
      <ChevronRight />
      <div>
        <h4 className="truncate">{title}</h4>
        <div className="row">{children}</div>
      </div>
    </li>
  );
}
