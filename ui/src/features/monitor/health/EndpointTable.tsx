import { BellPlus, HeartPulse, SearchX, Unplug } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { ApiError, Endpoint, EndpointHealth } from "../../../api/generated";
import { useCommands } from "../../../components/commands";
import { count, counted } from "../../../components/format";
import { type Sort, sortRows } from "../../../components/grid/columns";
import { Grid } from "../../../components/grid/Grid";
import { NO_ROWS, type RowSelection } from "../../../components/grid/selection";
import { useJumps } from "../../../components/jumps";
import { EmptyState } from "../../../components/State";
import { useWidth } from "../../../components/width";
import { Freshness } from "../freshness";
import { COLUMNS, columnsFor } from "./columns";
import { endpointKey, seedOf } from "./endpoints";

type Props = {
  endpoints: EndpointHealth[];
  /** Why the figures are no longer being read. */
  trouble: ApiError | undefined;
  readAt: number | null;
  filter: string;
  endpoint: Endpoint | null;
  onEndpoint: (endpoint: Endpoint | null) => void;
};

export function EndpointTable(props: Props): ReactElement {
  const { endpoints, trouble, readAt, filter, endpoint, onEndpoint } = props;
  const [sort, setSort] = useState<Sort>({ column: "state", descending: false });
  const [picked, setPicked] = useState<RowSelection<string>>(NO_ROWS);
  const rows = useMemo(() => {
    const sought = filter.trim().toLowerCase();
    const matches = endpoints.filter(({ kind, name, state, hosts }) =>
      [name, kind, state, ...hosts].some((text) => text.toLowerCase().includes(sought)),
    );
    return sortRows(matches, COLUMNS, sort);
  }, [endpoints, filter, sort]);
  const [measure, width] = useWidth();
  const [longest, hasPane] = [Math.max(0, ...endpoints.map(({ name }) => name.length)), endpoint !== null];
  const columns = useMemo(() => columnsFor(width, longest, hasPane), [width, longest, hasPane]);

  const { makeAlert } = useJumps();
  useCommands([
    {
      section: "Monitor",
      title: "Alert on the selected endpoint…",
      icon: BellPlus,
      keys: ["a"],
      disabled: !endpoint,
      run: () => endpoint && makeAlert(seedOf(endpoint)),
    },
  ]);

  function select(selection: RowSelection<string>): void {
    setPicked(selection);
    const row = selection.keys.size === 1 && rows.find((it) => selection.keys.has(endpointKey(it)));
    onEndpoint(row ? { kind: row.kind, name: row.name } : null);
  }

  if (endpoints.length === 0) {
    return trouble ? (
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
          columns={columns}
          copied={COLUMNS}
          rowKey={endpointKey}
          selection={inStep(picked, endpoint)}
          onSelect={select}
          sort={sort}
          onSort={setSort}
        />
      )}
      <footer className="grid-footer" ref={measure}>
        <span>
          {rows.length < endpoints.length && `${count(rows.length)} of `}
          {counted(endpoints.length, "endpoint")}
        </span>
        <span className="grow" />
        {readAt !== null && <Freshness reading={{ data: { observed_at: readAt }, error: trouble }} />}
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
