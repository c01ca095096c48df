// What the grids of Monitor have in common.

import { BellPlus } from "lucide-react";
import { memo, type ReactElement } from "react";
import type { HealthState } from "../../api/generated";
import { IconButton } from "../../components/Button";
import { count, UNKNOWN } from "../../components/format";
import type { Column } from "../../components/grid/columns";
import { HEALTH, HealthBadge } from "../../components/HealthBadge";
import { type RuleSeed, useJumps } from "../../components/jumps";

type NameProps = {
  name: string;
  /** What comes before this level is left out, as it is the same for the whole solution. */
  from?: string | null;
  /** A grid is one tab stop, and Enter does there what a click does. */
  inGrid?: boolean;
  onClick: () => void;
};

/** A name from the broker or the design, which leads to its detail. */
export function Name({ name, from, inGrid, onClick }: NameProps): ReactElement {
  const split = from ? name.indexOf(`.${from}`) + 1 : 0;
  return (
    <button
      type="button"
      className="monitor-name truncate"
      tabIndex={inGrid ? -1 : undefined}
      aria-label={name}
      title={inGrid ? undefined : name}
      // With one of these keys, a click is meant for the selection.
      onClick={({ ctrlKey, metaKey, shiftKey }) => ctrlKey || metaKey || shiftKey || onClick()}
    >
      <bdi dir="ltr">
        {split > 0 && <span className="muted">…</span>}
        {name.slice(split)}
      </bdi>
    </button>
  );
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** A count that fits a narrow column. */
export function brief(value: number | null): string {
  return value !== null && value >= 1_000_000 ? compact.format(value) : count(value);
}

export function figureColumn<Row>(
  title: string,
  width: number,
  value: (row: Row) => number | null,
  format: (value: number | null) => string = brief,
): Column<Row> {
  return {
    id: title,
    title,
    width,
    numeric: true,
    sortable: true,
    value,
    // Quiet zeros let the eye find the rows where something happens.
    cell: (row) => <span className={value(row) ? undefined : "muted"}>{format(value(row))}</span>,
  };
}

export function wordColumn<Row>(
  title: string,
  width: number,
  value: (row: Row) => string | null,
): Column<Row> {
  return {
    id: title,
    title,
    width,
    sortable: true,
    value,
    cell: (row) => <span className="muted">{value(row) ?? UNKNOWN}</span>,
  };
}

// Icons are the dearest part of a row to render, and seldom differ from one row or poll to the next.
const RowHealth = memo(HealthBadge);
const RowBell = memo(BellPlus);

export function healthColumn<Row extends { health: HealthState }>(): Column<Row> {
  return {
    id: "Health",
    title: "Health",
    width: 102,
    sortable: true,
    value: ({ health }) => health,
    rank: ({ health }) => -HEALTH[health].concern,
    cell: ({ health }) => (
      <span className="row">
        <RowHealth state={health} />
      </span>
    ),
  };
}

export function alertColumn<Row>(noun: string, seedOf: (row: Row) => RuleSeed): Column<Row> {
  return {
    id: "Alert",
    title: "Alert",
    width: 36,
    unlabelled: true,
    value: () => null,
    cell: (row) => <RowAlert noun={noun} seed={seedOf(row)} />,
  };
}

function RowAlert({ noun, seed }: { noun: string; seed: RuleSeed }): ReactElement {
  const { makeAlert } = useJumps();
  return (
    <IconButton
      icon={RowBell}
      label={`Alert on this ${noun}…`}
      tabIndex={-1}
      data-row-alert
      onClick={(event) => {
        // Selecting the row would open an endpoint's pane behind the form.
        event.stopPropagation();
        makeAlert(seed);
      }}
    />
  );
}
