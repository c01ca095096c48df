import type { ReactElement } from "react";
import type { QueueRow } from "../../../api/generated";
import { bytes, counted, figure, rate } from "../../../components/format";
import type { Column } from "../../../components/grid/columns";
import { CHECK_WIDTH } from "../../../components/grid/Table";
import { useJumps } from "../../../components/jumps";
import { alertColumn, brief, figureColumn, healthColumn, Name, wordColumn } from "../cells";
import { failuresOf, isManifest, seedOf } from "../roles";
import { QueueMarks } from "./QueueMarks";
import { Trend } from "./Trends";

const number = figureColumn<QueueRow>;
const word = wordColumn<QueueRow>;

export const COLUMNS: Column<QueueRow>[] = [
  {
    id: "Queue",
    title: "Queue",
    sortable: true,
    value: ({ name }) => name,
    cell: (queue) => <QueueName queue={queue} />,
  },
  word("Topic", 104, ({ owner }) => owner?.topic ?? null),
  word("Party", 104, ({ owner }) => owner?.party ?? null),
  healthColumn(),
  word("State", 72, ({ state }) => state),
  word("Type", 70, ({ queue_type }) => queue_type),
  word("Durable", 72, ({ durable }) => (durable ? "yes" : "no")),
  {
    ...number("Memory", 76, ({ memory }) => memory),
    cell: ({ memory }) => <span className="muted">{bytes(memory)}</span>,
  },
  number("Ready", 70, ({ ready }) => ready),
  { ...number("Unacked", 78, ({ unacked }) => unacked), about: "Unacknowledged" },
  number("Total", 70, ({ total }) => total),
  {
    id: "Trend",
    title: "Trend",
    about: "Depth change",
    width: 64,
    sortable: true,
    value: ({ growth }) => growth,
    rank: ({ growth }) => growth && -growth,
    cell: ({ name }) => <Trend queue={name} />,
  },
  number("Consumers", 92, ({ consumers }) => consumers),
  { ...number("In", 70, (it) => it.incoming_rate, briefRate), about: "Incoming rate" },
  { ...number("Out", 70, (it) => it.delivery_rate, briefRate), about: "Delivery rate" },
  { ...number("Ack", 70, (it) => it.ack_rate, briefRate), about: "Acknowledgement rate" },
  number("Retrying", 76, ({ retrying }) => retrying),
  {
    ...number("Failed", 66, ({ dead_lettered }) => dead_lettered),
    about: "Dead-lettered",
    cell: (queue) => <DeadLettered queue={queue} inGrid />,
  },
  {
    ...number(
      "Fill",
      54,
      ({ fill }) => fill,
      (fill) => figure(fill, "percent"),
    ),
    about: "Fill of its bound",
  },
  alertColumn("queue", seedOf),
];

/** The columns that can be left out, by what a narrow window gives up last. */
export const OPTIONAL: string[] = [
  ...["Health", "Ready", "Unacked", "Consumers", "Failed", "Trend", "In", "Out", "Total", "Retrying", "Fill"],
  ...["Durable", "Memory", "Topic", "Party", "Type", "State", "Ack"],
];

const NAME_WIDTH = 240;
const SCROLL_BAR = 10;

/** The optional columns that there is room for, without those that say nothing of these queues. */
export function fitting(width: number, queues: QueueRow[]): string[] {
  const fixed = COLUMNS.filter(({ id }) => !OPTIONAL.includes(id));
  let room = width - CHECK_WIDTH - SCROLL_BAR - fixed.reduce((sum, it) => sum + (it.width ?? NAME_WIDTH), 0);
  return OPTIONAL.filter((id) => {
    const column = COLUMNS.find((it) => it.id === id) as Column<QueueRow>;
    const isBlank =
      ["Topic", "Party", "Retrying", "Fill"].includes(id) && queues.every((it) => column.value(it) === null);
    if (!isBlank) room -= column.width ?? 0;
    return !isBlank && room >= 0;
  });
}

function briefRate(value: number | null): string {
  return value !== null && value >= 9999.5 ? `${Math.round(value / 1000)}K/s` : rate(value);
}

function QueueName({ queue }: { queue: QueueRow }): ReactElement {
  const { showFigures } = useJumps();
  const { name, owner } = queue;
  const level = isManifest(queue) ? name.slice(name.lastIndexOf(".") + 1) : owner?.topic;
  return (
    <span className="row" title={name}>
      <Name name={name} from={level} inGrid onClick={() => showFigures("queue", name)} />
      <QueueMarks queue={queue} />
    </span>
  );
}

export function DeadLettered({ queue, inGrid }: { queue: QueueRow; inGrid?: boolean }): ReactElement {
  const { showFailed } = useJumps();
  const { dead_lettered } = queue;
  if (!dead_lettered) return <span className="muted">{brief(dead_lettered)}</span>;
  const label = `Open ${counted(dead_lettered, "failed message")}`;
  return (
    <button
      type="button"
      className="badge tone-bad"
      tabIndex={inGrid ? -1 : undefined}
      title={label}
      aria-label={label}
      onClick={() => showFailed(failuresOf(queue))}
    >
      {dead_lettered >= 10_000 ? `${Math.floor(dead_lettered / 1000)}K` : brief(dead_lettered)}
    </button>
  );
}
