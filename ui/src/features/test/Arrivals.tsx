import { type ReactElement, useEffect, useState } from "react";
import { call, type Target } from "../../api/client";
import type { Arrival, ClientView } from "../../api/generated";
import { useRefusal } from "../../api/rights";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { count, millis, timeOfDay } from "../../components/format";
import type { Column } from "../../components/grid/columns";
import { Grid } from "../../components/grid/Grid";
import { NO_ROWS, type RowSelection } from "../../components/grid/selection";

/** The selected arrivals of one client, and its list as it was then: a moving list cannot be read. */
export type Picked = { party: string; selection: RowSelection<number>; arrivals: Arrival[]; list: Arrival[] };

type Props = {
  target: Target;
  client: ClientView;
  picked: Picked | null;
  onPick: (picked: Picked | null) => void;
};

const KEPT = 200;
const numberOf = ({ number }: Arrival): number => number;

export function Arrivals({ target, client, picked, onPick }: Props): ReactElement {
  const { party, receiving } = client;
  const topics = client.received_topics.join(", ");
  const refusal = useRefusal("client.arrivals", target);
  const live = useArrivals(target, party);
  const list = picked?.list ?? live;
  const unseen = (live[0]?.number ?? 0) - (list[0]?.number ?? 0);

  function select(selection: RowSelection<number>): void {
    const arrivals = list.filter(({ number }) => selection.keys.has(number));
    onPick(arrivals.length > 0 ? { party, selection, arrivals, list } : null);
  }

  if (refusal) return <p className="no-arrivals muted">What arrives is not shown. {refusal}.</p>;
  if (list.length === 0) {
    return (
      <p className="no-arrivals muted">
        {receiving ? `Waiting for a message of ${topics}` : `Turn receiving on to watch ${topics}`}
      </p>
    );
  }
  return (
    <>
      <Grid
        label="Arrivals"
        rows={list}
        columns={COLUMNS}
        rowKey={numberOf}
        selection={picked?.selection ?? NO_ROWS}
        onSelect={select}
        sort={{ column: "time", descending: true }}
        onSort={() => undefined}
      />
      {unseen > 0 && (
        <footer className="grid-footer">
          <span className="grow truncate">Held still while you read</span>
          <Button tone="quiet" onClick={() => onPick(null)}>
            Show {count(unseen)} newer
          </Button>
        </footer>
      )}
    </>
  );
}

/** The newest first. Each poll asks only for what is new, as arrivals carry their bodies. */
function useArrivals(target: Target, party: string): Arrival[] {
  const [arrivals, setArrivals] = useState<Arrival[]>([]);
  useEffect(() => {
    let known: Arrival[] = [];
    let timer: number | undefined;
    let isWanted = true;
    async function poll(): Promise<void> {
      // The list of clients fails for the same reasons, and says why.
      const answer = await call("client.arrivals", { ...target, party, after: known[0]?.number }).catch(
        () => null,
      );
      if (!isWanted) return;
      if (answer?.arrivals.length) {
        known = [...answer.arrivals.toReversed(), ...known].slice(0, KEPT);
        setArrivals(known);
      }
      timer = window.setTimeout(poll, 500);
    }
    void poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [target, party]);
  return arrivals;
}

const COLUMNS: Column<Arrival>[] = [
  {
    id: "time",
    title: "Arrived",
    width: 78,
    value: ({ at }) => new Date(at).toISOString(),
    cell: ({ at }) => <time className="muted">{timeOfDay(at)}</time>,
  },
  {
    id: "message",
    title: "Message",
    value: (arrival) => `${arrival.topic} ${preview(arrival)}`,
    cell: (arrival) => (
      <span className="row">
        <span className="grow truncate mono">
          {arrival.topic} <span className="muted">{preview(arrival)}</span>
        </span>
        <Marks arrival={arrival} />
      </span>
    ),
  },
  {
    id: "latency",
    title: "Latency",
    about: "Latency in milliseconds",
    width: 80,
    numeric: true,
    value: ({ latency }) => latency,
    cell: ({ latency }) => <span className="muted">{millis(latency)}</span>,
  },
];

function preview({ body }: Arrival): string {
  return body.encoding === "text" ? body.data.slice(0, 200) : "(not text)";
}

export function Marks({ arrival: { attempt, failed } }: { arrival: Arrival }): ReactElement {
  return (
    <>
      {attempt > 1 && <Badge>Attempt {count(attempt)}</Badge>}
      {failed && (
        <Badge tone="bad" title="The test client failed it on purpose">
          Failed
        </Badge>
      )}
    </>
  );
}
