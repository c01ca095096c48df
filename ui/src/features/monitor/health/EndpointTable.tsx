import { HeartPulse, SearchX, Unplug } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { Endpoint, EndpointHealth } from "../../../api/generated";
import { age, count, counted } from "../../../components/format";
import { type Sort, sortRows } from "../../../components/grid/columns";
import { Grid } from "../../../components/grid/Grid";
import { NO_ROWS, type RowSelection } from "../../../components/grid/selection";
import { EmptyState } from "../../../components/State";
import { useNow } from "../../../components/time";
import { COLUMNS, FEW_COLUMNS, SORTED_BY } from "./columns";
import { endpointKey } from "./endpoints";

type Props = {
  endpoints: EndpointHealth[];
  isStale: boolean;
  readAt: number | null;
  filter: string;
  endpoint: Endpoint | null;
  onEndpoint: (endpoint: Endpoint | null) => void;
};

export function EndpointTable(props: Props): ReactElement {
  const { endpoints, isStale, readAt, filter, endpoint, onEndpoint } = props;
  const [sort, setSort] = useState<Sort>({ column: "state", descending: false });
  const [picked, setPicked] = useState<RowSelection<string>>(NO_ROWS);
  const rows = useMemo(() => {
    const sought = filter.trim().toLowerCase();
    const matches = endpoints.filter(({ kind, name, state, hosts }) =>
      [name, kind, state, ...hosts].some((text) => text.toLowerCase().includes(sought)),
    );
    return sortRows(matches, SORTED_BY, sort);
  }, [endpoints, filter, sort]);

  function select(selection: RowSelection<string>): void {
    setPicked(selection);
    const row = selection.keys.size === 1 && rows.find((it) => selection.keys.has(endpointKey(it)));
    onEndpoint(row ? { kind: row.kind, name: row.name } : null);
  }

  if (endpoints.length === 0) {
    return isStale ? (
      <EmptyState icon={Unplug} title="Nothing is known of the endpoints">
        They appear when the broker answers.
      </EmptyState>
    ) : (
      <EmptyState icon={HeartPulse} title="No endpoints">
        Each topic and party of the design is listed here, and so is any other queue of the virtual host.
      </EmptyState>
    );
  }
  return (
    <>
      {rows.length === 0 ? (
        <EmptyState icon={SearchX} title="No endpoint matches" />
      ) : (
        <Grid
          label="Endpoints"
          rows={rows}
          columns={endpoint ? FEW_COLUMNS : COLUMNS}
          rowKey={endpointKey}
          selection={inStep(picked, endpoint)}
          onSelect={select}
          sort={sort}
          onSort={setSort}
        />
      )}
      <footer className="grid-footer">
        <span>
          {rows.length < endpoints.length && `${count(rows.length)} of `}
          {counted(endpoints.length, "endpoint")}
        </span>
        <span className="grow" />
        {readAt !== null && <Freshness readAt={readAt} isStale={isStale} />}
      </footer>
    </>
  );
}

/** The endpoint can also be chosen, or its pane closed, from outside the table. */
function inStep(picked: RowSelection<string>, endpoint: Endpoint | null): RowSelection<string> {
  const isOne = picked.keys.size === 1;
  if (!endpoint) return isOne ? { ...picked, keys: NO_ROWS.keys } : picked;
  const key = endpointKey(endpoint);
  return isOne && picked.keys.has(key) ? picked : { keys: new Set([key]), anchor: key, cursor: key };
}

function Freshness({ readAt, isStale }: { readAt: number; isStale: boolean }): ReactElement {
  const now = useNow();
  const isLive = !isStale && now - readAt < 8000;
  return (
    <span className="row">
      <span className={`dot ${isLive ? "tone-good" : "tone-warning"}`} />
      {isLive ? "Live" : `These numbers are from ${age(readAt, now)}`}
    </span>
  );
}
