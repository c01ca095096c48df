import { BellPlus, Copy, SearchX, Split } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { refreshBroker, useIsInMemory } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Exchanges, ExchangeView } from "../../../api/generated";
import { type Reading, useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { SearchInput } from "../../../components/Field";
import { count, counted } from "../../../components/format";
import { sortRows } from "../../../components/grid/columns";
import { copyRows, Grid } from "../../../components/grid/Grid";
import { useJumps } from "../../../components/jumps";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { entityName } from "../charts/catalogue";
import { showFigures, useOpened } from "../desk";
import { Freshness, Stale, useUnjudged } from "../freshness";
import { type Listing, useListing } from "../listing";
import { COLUMNS, seedOf } from "./columns";
import { ExchangePage } from "./ExchangePage";

export function ExchangesTab({ target, guard }: { target: Target; guard: string | null }): ReactElement {
  const reading = useReading("exchanges.list", target, { every: 2000 });
  const opened = useOpened(target, "exchange");
  const listing = useListing("Topic", opened !== null);
  const inMemory = useIsInMemory(target);
  const { data, error } = reading;

  if (!data && !error) return <LoadingState>Reading the exchanges of {target.group}</LoadingState>;
  if (opened !== null)
    return <ExchangePage key={opened} target={target} guard={guard} name={opened} reading={reading} />;
  if (!data && error) return <ErrorState error={error} target={target} onRetry={refreshBroker} />;
  if (data?.exchanges.length === 0) {
    return (
      <EmptyState icon={Split} title="No exchanges">
        {inMemory ? "Topics in memory need none." : "This virtual host has none that its user may see."}
      </EmptyState>
    );
  }
  return <ExchangeList target={target} reading={reading} listing={listing} />;
}

const exchangeName = (exchange: ExchangeView): string => exchange.name;
const NO_EXCHANGES: ExchangeView[] = [];

type ListProps = { target: Target; reading: Reading<Exchanges>; listing: Listing };

function ExchangeList({ target, reading, listing: { filter, setFilter, place } }: ListProps): ReactElement {
  const { makeAlert } = useJumps();
  const exchanges = useUnjudged(reading.data?.exchanges ?? NO_EXCHANGES, reading.error !== undefined);
  const rows = useMemo(() => {
    const sought = filter.trim().toLowerCase();
    const matches = exchanges.filter(({ name }) =>
      entityName("exchange", name).toLowerCase().includes(sought),
    );
    return sortRows(matches, COLUMNS, place.sort);
  }, [exchanges, filter, place.sort]);
  const total = exchanges.length;
  const selected = rows.filter(({ name }) => place.selection.keys.has(name));
  const only = selected.length === 1 ? selected[0] : undefined;
  const alert = (): void => only && makeAlert(seedOf(only));
  useCommands([
    {
      section: "Monitor",
      title: "Alert on the selected exchange…",
      icon: BellPlus,
      keys: ["a"],
      disabled: !only,
      run: alert,
    },
  ]);

  return (
    <>
      <div className="monitor-bar">
        <SearchInput label="Filter exchanges" value={filter} onChange={setFilter} />
        <span className="grow" />
        <Button icon={Copy} disabled={selected.length === 0} onClick={() => copyRows(selected, COLUMNS)}>
          Copy
        </Button>
        <Button icon={BellPlus} disabled={!only} onClick={alert}>
          Alert…
        </Button>
      </div>
      <Stale target={target} reading={reading} />
      {rows.length === 0 ? (
        <EmptyState
          icon={SearchX}
          title="No exchange matches"
          actions={<Button onClick={() => setFilter("")}>Clear the filter</Button>}
        />
      ) : (
        <Grid
          {...place}
          label="Exchanges"
          rows={rows}
          columns={COLUMNS}
          rowKey={exchangeName}
          onOpen={({ name }) => showFigures(target, "exchange", name)}
        />
      )}
      <footer className="grid-footer">
        <span>
          {rows.length < total && `${count(rows.length)} of `}
          {counted(total, "exchange")}
        </span>
        {selected.length > 0 && <span>{count(selected.length)} selected</span>}
        <span className="grow" />
        <Freshness reading={reading} />
      </footer>
    </>
  );
}
