import { Copy, Eraser, Inbox, SearchX } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { isStream, refreshBroker, sumKnown, useIsInMemory, useQueues } from "../../api/broker";
import type { Target } from "../../api/client";
import type { ApiError, QueueRow } from "../../api/generated";
import { Button } from "../../components/Button";
import { SearchInput } from "../../components/Field";
import { age, count, counted, sentence } from "../../components/format";
import { type Sort, sortRows } from "../../components/grid/columns";
import { copyRows, Grid } from "../../components/grid/Grid";
import { NO_ROWS, type RowSelection } from "../../components/grid/selection";
import { Notice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { EmptyState, ErrorState, LoadingState, Remedy } from "../../components/State";
import { useNow } from "../../components/time";
import { COLUMNS } from "./columns";
import { Holding } from "./Holding";
import { PurgeDialog } from "./PurgeDialog";
import { isManifest } from "./roles";
import "./monitor.css";

type Props = { target: Target; guard: string | null; onShowDeploy: () => void };

const queueName = (queue: QueueRow): string => queue.name;

export function MonitorPage({ target, guard, onShowDeploy }: Props): ReactElement {
  const { data, error } = useQueues(target);
  const inMemory = useIsInMemory(target);
  const [filter, setFilter] = useState("");
  const [whose, setWhose] = useState<"all" | "ours">("all");
  const [sort, setSort] = useState<Sort>({ column: "name", descending: false });
  const [selection, setSelection] = useState<RowSelection<string>>(NO_ROWS);
  const [purging, setPurging] = useState<QueueRow[] | null>(null);

  const queues = data?.queues;
  const mixed =
    queues?.some(({ owner }) => owner !== null) && queues.some((it) => it.owner === null && !isManifest(it));
  const oursOnly = mixed && whose === "ours";
  const rows = useMemo(() => {
    const sought = filter.trim().toLowerCase();
    const matches = (queues ?? []).filter(
      ({ name, owner }) => name.toLowerCase().includes(sought) && (!oursOnly || owner),
    );
    return sortRows(matches, COLUMNS, sort);
  }, [queues, filter, oursOnly, sort]);
  // A selected row that a filter hides is not acted on.
  const selected = rows.filter(({ name }) => selection.keys.has(name));
  const onlyStreams = selected.length > 0 && selected.every(isStream);

  const tools = (
    <>
      <SearchInput label="Filter queues" value={filter} onChange={setFilter} />
      {mixed && (
        <Segmented
          label="Whose queues"
          value={whose}
          options={[
            { value: "all", label: "All queues" },
            { value: "ours", label: "This solution" },
          ]}
          onChange={setWhose}
        />
      )}
      <span className="grow" />
      <Button icon={Copy} disabled={selected.length === 0} onClick={() => copyRows(selected, COLUMNS)}>
        Copy
      </Button>
      <Button
        icon={Eraser}
        disabled={selected.length === 0 || onlyStreams || error !== undefined}
        title={onlyStreams ? "A stream cannot be purged" : undefined}
        onClick={() => setPurging(selected)}
      >
        Purge…
      </Button>
    </>
  );

  function body(): ReactElement {
    if (!queues) {
      return error ? (
        <ErrorState error={error} target={target} onRetry={refreshBroker} />
      ) : (
        <LoadingState>Reading the queues of {target.group}</LoadingState>
      );
    }
    if (queues.length === 0) {
      return (
        <EmptyState icon={Inbox} title="No queues">
          {inMemory
            ? "No party receives a topic yet. Each that does gets a queue in memory."
            : "This virtual host has none yet. Deploying a design creates them."}
        </EmptyState>
      );
    }
    if (rows.length === 0) {
      return (
        <EmptyState
          icon={SearchX}
          title="No queue matches"
          actions={<Button onClick={() => setFilter("")}>Clear the filter</Button>}
        />
      );
    }
    return (
      <Grid
        label="Queues"
        rows={rows}
        columns={COLUMNS}
        rowKey={queueName}
        selection={selection}
        onSelect={setSelection}
        sort={sort}
        onSort={setSort}
      />
    );
  }

  return (
    <Page title="Monitor" tools={tools}>
      {data && error && <Stale error={error} target={target} since={data.observed_at} />}
      {queues && !error && <Holding target={target} queues={queues} onShowDeploy={onShowDeploy} />}
      {body()}
      {data && (
        <footer className="grid-footer">
          <span>
            {rows.length < data.queues.length && `${count(rows.length)} of `}
            {counted(data.queues.length, "queue")}
          </span>
          <span>
            {count(sumKnown(rows.filter((it) => !isManifest(it)).map(({ total }) => total)))} messages
          </span>
          {selected.length > 0 && <span>{count(selected.length)} selected</span>}
          <span className="grow" />
          <Freshness observedAt={data.observed_at} failing={error !== undefined} />
        </footer>
      )}
      {purging && (
        <PurgeDialog target={target} guard={guard} queues={purging} onClose={() => setPurging(null)} />
      )}
    </Page>
  );
}

function Stale({ error, target, since }: { error: ApiError; target: Target; since: number }): ReactElement {
  return (
    <Notice
      tone="warning"
      title={`These numbers are from ${age(since, useNow())}`}
      actions={<Remedy error={error} target={target} onRetry={refreshBroker} />}
    >
      <p>{sentence(error)}</p>
    </Notice>
  );
}

function Freshness({ observedAt, failing }: { observedAt: number; failing: boolean }): ReactElement {
  const now = useNow();
  const live = !failing && now - observedAt < 8000;
  return (
    <span className="row">
      <span className={`dot ${live ? "tone-good" : "tone-warning"}`} />
      {live ? "Live" : `Read ${age(observedAt, now)}`}
    </span>
  );
}
