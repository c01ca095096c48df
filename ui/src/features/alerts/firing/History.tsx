import { type ReactElement, useMemo, useState } from "react";
import { useMeasures } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Activation, Measure } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { count, lapse, moment, sentence } from "../../../components/format";
import { type Column, type Sort, sortRows } from "../../../components/grid/columns";
import { Grid } from "../../../components/grid/Grid";
import { NO_ROWS, type RowSelection } from "../../../components/grid/selection";
import { figureOf } from "../readings";
import { Ago, entityName, gravity, markedName, SeverityBadge } from "../words";
import { found } from "./search";

type Open = (alert: Activation) => void;
type Props = { target: Target; search: string; onOpen: Open };

const [FIRST, MOST] = [100, 1000];
const idOf = ({ id }: Activation): number => id;

/** The alerts that have ended. With none, it takes no room. */
export function History({ target, search, onOpen }: Props): ReactElement | null {
  const [limit, setLimit] = useState(FIRST);
  const [sort, setSort] = useState<Sort>({ column: "ended", descending: true });
  const [selection, setSelection] = useState<RowSelection<number>>(NO_ROWS);
  const { data, error } = useReading("alerts.history", { ...target, limit }, { every: 10_000, keep: true });
  const measures = useMeasures();
  const columns = useMemo(() => columnsOf(measures, onOpen), [measures, onOpen]);
  const all = data?.activations ?? [];
  const rows = sortRows(found(all, search), columns, sort);
  if (all.length === 0 && !error) return null;

  return (
    <section className="alerts-below" aria-label="History">
      <div className="alerts-bar">
        <h2>History</h2>
        <span className={error ? "grow truncate text-bad" : "grow muted"}>
          {error
            ? sentence(error)
            : `${rows.length < all.length ? `${count(rows.length)} of ` : ""}${all.length >= limit ? "the last " : ""}${count(all.length)} ended`}
        </span>
        {all.length >= limit && limit < MOST && (
          <Button tone="quiet" onClick={() => setLimit(MOST)}>
            Show earlier ones
          </Button>
        )}
      </div>
      {rows.length > 0 && (
        <Grid
          label="Ended alerts"
          rowKey={idOf}
          {...{ rows, columns, selection, sort }}
          onSelect={setSelection}
          onSort={setSort}
        />
      )}
    </section>
  );
}

function columnsOf(measures: Measure[], onOpen: Open): Column<Activation>[] {
  const lasted = (it: Activation): number | null =>
    it.ended_at && Math.round((it.ended_at - it.fired_at) / 1000);
  const figure = (it: Activation): string => figureOf(measures, it, it.value);
  function outcome(it: Activation): string {
    const last = it.end_value === null ? "" : figureOf(measures, it, it.end_value);
    return it.end_note ?? (last ? `Recovered (${last})` : "Recovered");
  }
  const text = (id: string, title: string, value: (it: Activation) => string | null): Column<Activation> => ({
    id,
    title,
    sortable: true,
    value,
    cell: (it) => <span title={value(it) ?? undefined}>{value(it)}</span>,
  });
  return [
    {
      ...text("severity", "Severity", (it) => it.severity),
      width: 96,
      rank: (it) => gravity(it.severity),
      cell: (it) => <SeverityBadge severity={it.severity} />,
    },
    text("rule", "Rule", (it) => markedName(it.rule)),
    {
      ...text("entity", "Entity", entityName),
      cell: (it) => (
        <button
          type="button"
          className="alerts-link truncate tail"
          title={entityName(it)}
          onClick={() => onOpen(it)}
        >
          <bdi>{entityName(it)}</bdi>
        </button>
      ),
    },
    {
      id: "figure",
      title: "Figure",
      about: "The figure with which it fired",
      width: 76,
      numeric: true,
      value: figure,
      cell: figure,
    },
    text("cause", "Cause", (it) => it.cause),
    { ...text("outcome", "Outcome", outcome), width: 136 },
    {
      id: "lasted",
      title: "Lasted",
      about: "Lasted, in seconds",
      width: 96,
      numeric: true,
      sortable: true,
      value: lasted,
      cell: (it) => <span title={`From ${moment(it.fired_at)}`}>{lapse(lasted(it))}</span>,
    },
    {
      id: "ended",
      title: "Ended",
      width: 92,
      numeric: true,
      sortable: true,
      value: (it) => (it.ended_at === null ? null : new Date(it.ended_at).toISOString()),
      cell: (it) => it.ended_at !== null && <Ago time={it.ended_at} />,
    },
  ];
}
