import { History, OctagonX, SearchX, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Target } from "../../../api/client";
import type { Endpoint, HealthEvent } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { FINDING_TITLES, isBrokerWide, roughly, toneOf } from "../../../components/findings";
import { age, fullStop, moment } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { useNow } from "../../../components/time";
import { subjectOf } from "./endpoints";

type Props = { target: Target; filter: string; onEndpoint: (endpoint: Endpoint) => void };

/** Those that last already stand above this list, so it is ordered by what happened last. */
const changedAt = ({ started_at, ended_at }: HealthEvent): number => ended_at ?? started_at;

export function RecentEvents({ target, filter, onEndpoint }: Props): ReactElement {
  const { data, error, retry } = useReading("health.events", { ...target, limit: 500 }, { every: 3000 });
  if (!data) {
    return error ? <ErrorState error={error} onRetry={retry} /> : <LoadingState>Reading events</LoadingState>;
  }
  if (data.events.length === 0) {
    return (
      <EmptyState icon={History} title="No events">
        Nothing has gone wrong while {target.group} was being watched.
      </EmptyState>
    );
  }
  const sought = filter.trim().toLowerCase();
  const events = data.events
    .filter(({ kind, text }) => `${FINDING_TITLES[kind]} ${text}`.toLowerCase().includes(sought))
    .sort((a, b) => changedAt(b) - changedAt(a));
  if (events.length === 0) return <EmptyState icon={SearchX} title="No event matches" />;
  return (
    <LongList label="Recent events" items={events} rowHeight={34}>
      {(event) => <EventLine event={event} onEndpoint={onEndpoint} />}
    </LongList>
  );
}

type LineProps = {
  event: HealthEvent;
  withAdvice?: boolean;
  /** Makes the title lead to what the event is about. */
  onEndpoint?: (endpoint: Endpoint) => void;
  children?: ReactNode;
};

export function EventLine({ event, withAdvice, onEndpoint, children }: LineProps): ReactElement {
  const subject = isBrokerWide(event) ? null : subjectOf(event);
  const title = FINDING_TITLES[event.kind];
  return (
    <div className="event-line" data-ended={event.ended_at !== null || undefined}>
      <LevelIcon event={event} />
      {onEndpoint && subject ? (
        <button
          type="button"
          className="health-link"
          title={`Show ${subject.name}`}
          onClick={() => onEndpoint(subject)}
        >
          {title}
        </button>
      ) : (
        <strong>{title}</strong>
      )}
      <p>
        {fullStop(event.text)} {withAdvice && <span className="muted">{event.advice}</span>}
      </p>
      <Span event={event} />
      {children}
    </div>
  );
}

export function LevelIcon({ event }: { event: HealthEvent }): ReactElement {
  const [Icon, label] = event.level === "error" ? [OctagonX, "Error"] : [TriangleAlert, "Warning"];
  return <Icon className={`text-${toneOf(event)}`} role="img" aria-label={label} />;
}

/** For how long it has held, or when it ended. */
export function Span({ event: { started_at: start, ended_at: end } }: { event: HealthEvent }): ReactElement {
  const now = useNow();
  const length = roughly(((end ?? now) - start) / 1000);
  return (
    <time
      className="event-span"
      title={end === null ? `Since ${moment(start)}` : `${moment(start)} to ${moment(end)}`}
    >
      {end === null ? `for ${length}` : `ended ${age(end, now)}, after ${length}`}
    </time>
  );
}
