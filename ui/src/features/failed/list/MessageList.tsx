import { ArrowUp } from "lucide-react";
import { type ReactElement, useCallback, useEffect, useState } from "react";
import { useMay } from "../../../api/rights";
import { Button } from "../../../components/Button";
import { copyRows } from "../../../components/grid/Grid";
import { Table } from "../../../components/grid/Table";
import { toastError } from "../../../components/Toasts";
import { useWidth } from "../../../components/width";
import { ALL_COLUMNS, columnsFor, WITH_BODY } from "./columns";
import { indexOf, rowAt } from "./pages";
import type { List } from "./useList";
import { LONGEST_RANGE, type Picking } from "./usePicking";

type Props = { list: List; picking: Picking; newestFirst: boolean; onOrder: (newestFirst: boolean) => void };

export function MessageList({ list, picking, newestFirst, onOrder }: Props): ReactElement {
  const { source, total = 0 } = list;
  const mayRead = useMay("bodies");
  const [ref, width] = useWidth();
  const [scrolled, setScrolled] = useState(false);
  const held = scrolled || picking.size > 0;
  useEffect(() => {
    if (!held) return undefined;
    source.hold(true);
    return () => source.hold(false);
  }, [source, held]);

  const onView = useCallback(
    (start: number, end: number, top: number) => {
      setScrolled(top > 0);
      void source.show(start, end);
    },
    [source],
  );

  async function copy(): Promise<void> {
    const rows = picking.all
      ? await source.between(0, Math.min(total, LONGEST_RANGE) - 1)
      : [...picking.rows].map(([id, row]) => row ?? rowAt(list, indexOf(list, id) ?? -1));
    copyRows(
      rows.filter((row) => row !== undefined),
      ALL_COLUMNS,
    );
  }

  return (
    <div className="failed-list" ref={ref}>
      <Table
        label="Failed messages"
        total={total}
        rowAt={(index) => rowAt(list, index)}
        columns={columnsFor(mayRead ? width : Math.min(width, WITH_BODY - 1))}
        cursor={picking.cursor?.index ?? -1}
        anchor={picking.cursor?.id}
        isSelected={({ id }) => picking.all || picking.rows.has(id)}
        allSelected={picking.all}
        onPick={picking.pick}
        onSelectAll={(all) => (all ? picking.pickAll() : picking.clear())}
        onCopy={() => copy().catch(toastError)}
        onView={onView}
        sort={{ column: "failed", descending: newestFirst }}
        onSort={({ descending }) => onOrder(descending)}
      />
      {list.until !== undefined && (
        <div className="failed-newer">
          <Button
            icon={ArrowUp}
            onClick={({ currentTarget }) => {
              picking.clear();
              currentTarget.closest(".failed-list")?.querySelector(".grid")?.scrollTo({ top: 0 });
            }}
          >
            Show new failures
          </Button>
        </div>
      )}
    </div>
  );
}
