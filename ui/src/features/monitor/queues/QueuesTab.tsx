import { BellPlus, Copy, Eraser, Inbox, SearchX } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import { isStream, refreshBroker, sumKnown, useIsInMemory, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { SearchInput } from "../../../components/Field";
import { count, counted } from "../../../components/format";
import { sortRows } from "../../../components/grid/columns";
import { copyRows, Grid } from "../../../components/grid/Grid";
import { useJumps } from "../../../components/jumps";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { useWidth } from "../../../components/width";
import { showFigures, useHabits, useOpened } from "../desk";
import { Freshness, Stale, useUnjudged } from "../freshness";
import { type Listing, useListing } from "../listing";
import { PurgeDialog } from "../PurgeDialog";
import { isManifest, seedOf } from "../roles";
import { ColumnMenu } from "./ColumnMenu";
import { COLUMNS, fitting, OPTIONAL } from "./columns";
import { Holding } from "./Holding";
import { Lenses, lensOf } from "./Lenses";
import { QueuePage } from "./QueuePage";
import { Trends } from "./Trends";

type Props = { target: Target; guard: string | null };

export function QueuesTab(props: Props): ReactElement {
  const opened = useOpened(props.target, "queue");
  const listing = useListing("Queue", opened !== null);
  return opened === null ? (
    <QueueList {...props} listing={listing} />
  ) : (
    <QueuePage key={opened} {...props} name={opened} />
  );
}

const queueName = (queue: QueueRow): string => queue.name;
const NO_QUEUES: QueueRow[] = [];

function QueueList({ target, guard, listing }: Props & { listing: Listing }): ReactElement {
  const { filter, setFilter, lens, setLens, place } = listing;
  const reading = useQueues(target);
  const { data, error } = reading;
  const queues = useUnjudged(data?.queues ?? NO_QUEUES, error !== undefined);
  const inMemory = useIsInMemory(target);
  const { makeAlert, showDeploy } = useJumps();
  const [purging, setPurging] = useState<QueueRow[] | null>(null);

  const [measure, width] = useWidth();
  const chosen = useHabits((habits) => habits.columns);
  const shown = useMemo(() => chosen ?? fitting(width, queues), [chosen, width, queues]);
  const columns = useMemo(
    () => COLUMNS.filter(({ id }) => shown.includes(id) || !OPTIONAL.includes(id)),
    [shown],
  );

  const sorted = useMemo(() => sortRows(queues, COLUMNS, place.sort), [queues, place.sort]);
  const rows = useMemo(() => {
    const [sought, passes] = [filter.trim().toLowerCase(), lensOf(lens)];
    return sorted.filter((queue) => passes(queue) && (!sought || queue.name.toLowerCase().includes(sought)));
  }, [sorted, filter, lens]);
  const messages = useMemo(
    () => sumKnown(rows.filter((it) => !isManifest(it)).map(({ total }) => total)),
    [rows],
  );
  // A selected row that a filter hides is not acted on.
  const { keys } = place.selection;
  const selected = useMemo(
    () => (keys.size === 0 ? NO_QUEUES : rows.filter(({ name }) => keys.has(name))),
    [rows, keys],
  );
  const onlyStreams = selected.length > 0 && selected.every(isStream);
  const only = selected.length === 1 ? selected[0] : undefined;
  const alert = (): void => only && makeAlert(seedOf(only));
  useCommands([
    {
      section: "Monitor",
      title: "Alert on the selected queue…",
      icon: BellPlus,
      keys: ["a"],
      disabled: !only,
      run: alert,
    },
  ]);

  if (!data) {
    return error ? (
      <ErrorState error={error} target={target} onRetry={refreshBroker} />
    ) : (
      <LoadingState>Reading the queues of {target.group}</LoadingState>
    );
  }

  function clear(): void {
    setFilter("");
    setLens("");
  }

  return (
    <>
      <div className="monitor-bar" ref={measure}>
        <SearchInput label="Filter queues" value={filter} onChange={setFilter} />
        <Lenses queues={queues} value={lens} onChange={setLens} />
        <ColumnMenu shown={shown} />
        <span className="grow" />
        <Button icon={Copy} disabled={selected.length === 0} onClick={() => copyRows(selected, COLUMNS)}>
          Copy
        </Button>
        <Button
          needs="queues.purge"
          icon={Eraser}
          disabled={selected.length === 0 || onlyStreams || error !== undefined}
          title={onlyStreams ? "A stream cannot be purged" : undefined}
          onClick={() => setPurging(selected)}
        >
          Purge…
        </Button>
        <Button icon={BellPlus} disabled={!only} onClick={alert}>
          Alert…
        </Button>
      </div>
      <Stale target={target} reading={reading} />
      {!error && <Holding target={target} queues={queues} onShowDeploy={showDeploy} />}
      {queues.length === 0 ? (
        <EmptyState icon={Inbox} title="No queues">
          {inMemory
            ? "No party receives a topic yet. Each that does gets a queue in memory."
            : "This virtual host has none yet. Deploying a design creates them."}
        </EmptyState>
      ) : rows.length === 0 ? (
        <EmptyState
          icon={SearchX}
          title="No queue matches"
          actions={<Button onClick={clear}>Clear the filter</Button>}
        />
      ) : (
        <Trends target={target} rows={rows}>
          {(onView) => (
            <Grid
              {...place}
              label="Queues"
              rows={rows}
              columns={columns}
              copied={COLUMNS}
              rowKey={queueName}
              onView={onView}
              onOpen={({ name }) => showFigures(target, "queue", name)}
            />
          )}
        </Trends>
      )}
      <footer className="grid-footer">
        <span>
          {rows.length < queues.length && `${count(rows.length)} of `}
          {counted(queues.length, "queue")}
        </span>
        <span>{messages === null ? "Messages not counted yet" : counted(messages, "message")}</span>
        {selected.length > 0 && <span>{count(selected.length)} selected</span>}
        <span className="grow" />
        <Freshness reading={reading} />
      </footer>
      {purging && (
        <PurgeDialog target={target} guard={guard} queues={purging} onClose={() => setPurging(null)} />
      )}
    </>
  );
}
