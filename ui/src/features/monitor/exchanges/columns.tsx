import type { ReactElement } from "react";
import type { ExchangeView } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { count, rate } from "../../../components/format";
import type { Column } from "../../../components/grid/columns";
import { type RuleSeed, useJumps } from "../../../components/jumps";
import { alertColumn, figureColumn, healthColumn, Name, wordColumn } from "../cells";
import { entityName } from "../charts/catalogue";

const number = figureColumn<ExchangeView>;

export const COLUMNS: Column<ExchangeView>[] = [
  {
    id: "Exchange",
    title: "Exchange",
    sortable: true,
    value: ({ name }) => name,
    cell: (it) => <ExchangeName exchange={it} />,
  },
  wordColumn("Topic", 96, ({ topic }) => topic),
  healthColumn(),
  wordColumn("Type", 68, ({ kind }) => kind),
  { ...number("In", 70, ({ messages_in }) => messages_in), about: "Messages in, since the broker started" },
  {
    ...number("Out", 70, ({ messages_out }) => messages_out),
    about: "Messages out, since the broker started",
  },
  number("Rate in", 74, ({ rate_in }) => rate_in, rate),
  number("Rate out", 78, ({ rate_out }) => rate_out, rate),
  events("Errors", 64, "bad", ({ errors }) => errors),
  events("Warnings", 84, "warning", ({ warnings }) => warnings),
  alertColumn("exchange", seedOf),
];

/** A rule on a topic holds in every group, where the exchange's name may not. */
export function seedOf({ name, topic, dead_letters }: ExchangeView): RuleSeed {
  return topic !== null && !dead_letters
    ? { source: "exchange", topic }
    : { source: "exchange", entity: name };
}

function events(
  title: string,
  width: number,
  tone: "bad" | "warning",
  value: (row: ExchangeView) => number,
): Column<ExchangeView> {
  return {
    ...number(title, width, value),
    about: `${title} of the last day`,
    cell: (row) =>
      value(row) > 0 ? <Badge tone={tone}>{count(value(row))}</Badge> : <span className="muted">0</span>,
  };
}

function ExchangeName({ exchange: { name, topic } }: { exchange: ExchangeView }): ReactElement {
  const { showFigures } = useJumps();
  return (
    <span className="row" title={name}>
      <Name
        name={entityName("exchange", name)}
        from={topic}
        inGrid
        onClick={() => showFigures("exchange", name)}
      />
    </span>
  );
}
