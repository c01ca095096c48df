import type { EndpointHealth } from "../../../api/generated";
import { count, rate, UNKNOWN } from "../../../components/format";
import type { Column } from "../../../components/grid/columns";
import { HEALTH, HealthBadge } from "../../../components/HealthBadge";
import { alertColumn } from "../cells";
import { KINDS, seedOf } from "./endpoints";

/** Nothing is known of an endpoint's connections while nothing is known of its state. */
const connections = (it: EndpointHealth): number | null =>
  it.state === "unknown" && it.connections === 0 ? null : it.connections;

export const COLUMNS: Column<EndpointHealth>[] = [
  {
    id: "name",
    title: "Endpoint",
    sortable: true,
    value: ({ name }) => name,
    cell({ kind, name }) {
      const { icon: Icon, word } = KINDS[kind];
      return (
        <span className="row" title={`${word} ${name}`}>
          <Icon className="muted" role="img" aria-label={word} />
          <bdi className="truncate">{name}</bdi>
        </span>
      );
    },
  },
  {
    id: "state",
    title: "State",
    width: 104,
    sortable: true,
    value: ({ state }) => HEALTH[state].word,
    rank: ({ state }) => -HEALTH[state].concern,
    cell: ({ state, reason }) => <HealthBadge state={state} title={reason} />,
  },
  text("reason", "Reason", undefined, ({ reason }) => reason),
  figure("rate", "Rate", 72, (it) => it.rate, rate),
  figure("connections", "Connections", 100, connections, count),
  text("hosts", "Hosts", 130, ({ hosts }) => hosts.join(", ")),
  {
    ...figure("errors", "Errors", 68, (it) => it.errors, count, "text-bad"),
    about: "Errors of the last day",
  },
  {
    ...figure("warnings", "Warnings", 88, (it) => it.warnings, count, "text-warning"),
    about: "Warnings of the last day",
  },
  alertColumn("endpoint", seedOf),
];

/** Pixels, as an estimate. Below `ROOMY`, the reason needs the room of the hosts. */
const [LETTER, ROOMY] = [7.5, 1100];

/** The reason takes the room that the names leave. Beside the pane, which tells the rest, few columns stay. */
export function columnsFor(width: number, longestName: number, hasPane: boolean): Column<EndpointHealth>[] {
  if (hasPane) return COLUMNS.filter(({ id }) => !["reason", "hosts", "connections", "Alert"].includes(id));
  const names = Math.round(Math.max(150, Math.min(width / 4, 48 + longestName * LETTER)));
  return COLUMNS.filter(({ id }) => id !== "hosts" || width >= ROOMY).map((column) =>
    column.id === "name" ? { ...column, width: names } : column,
  );
}

function figure(
  id: string,
  title: string,
  width: number,
  value: (endpoint: EndpointHealth) => number | null,
  format: (value: number | null) => string,
  className?: string,
): Column<EndpointHealth> {
  return {
    ...{ id, title, width, value },
    numeric: true,
    sortable: true,
    cell: (it) => <span className={value(it) ? className : "muted"}>{format(value(it))}</span>,
  };
}

function text(
  id: string,
  title: string,
  width: number | undefined,
  value: (endpoint: EndpointHealth) => string,
): Column<EndpointHealth> {
  return {
    ...{ id, title, width, value },
    sortable: true,
    cell: (it) => (
      <span className="muted" title={value(it)}>
        {value(it) || UNKNOWN}
      </span>
    ),
  };
}
