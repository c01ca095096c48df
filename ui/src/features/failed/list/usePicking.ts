// Which messages are selected and which is open, in a list whose rows are not all at hand.

import { useRef, useState } from "react";
import type { FailedRow } from "../../../api/generated";
import { count } from "../../../components/format";
import type { Gesture } from "../../../components/grid/selection";
import { toastError } from "../../../components/Toasts";
import { indexOf, rowAt } from "./pages";
import type { List } from "./useList";

/** As many as the engine lists at once. */
export const LONGEST_RANGE = 10_000;

/** The index is where the message was last seen, for when its page is no longer kept. */
type Place = { id: number; index: number };

type Picked = {
  /** By id. A message that was opened from elsewhere has no row. */
  rows: ReadonlyMap<number, FailedRow | null>;
  all: boolean;
  open?: number;
  anchor?: Place;
  cursor?: Place;
};

export type Picking = Pick<Picked, "rows" | "all" | "open"> & {
  size: number;
  /** The row that was last picked is still being read, so the selection is the one before. */
  isBehind: () => boolean;
  cursor: Place | undefined;
  pick: (index: number, gesture: Gesture | null) => void;
  pickAll: () => void;
  show: (id: number) => void;
  clear: () => void;
  /** What it returns unpicks all that is picked now, and tells whether the user has picked anything since. */
  unpickLater: () => () => boolean;
};

const NONE: Picked = { rows: new Map(), all: false };

export function usePicking(list: List): Picking {
  const [state, setState] = useState({ source: list.source, picked: NONE });
  const picked = state.source === list.source ? state.picked : NONE;
  const total = list.total ?? 0;
  const awaited = useRef<Promise<Picked>>(undefined);
  const changes = useRef(0);
  const locate = ({ id, index }: Place): Place => ({ id, index: indexOf(list, id) ?? index });

  function set(next: Picked): void {
    awaited.current = undefined;
    changes.current++;
    setState({ source: list.source, picked: next });
  }

  async function rowsBetween(first: number, last: number): Promise<Map<number, FailedRow>> {
    if (last - first >= LONGEST_RANGE) {
      throw new Error(
        `A range holds at most ${count(LONGEST_RANGE)} messages. Filter the list, and select all.`,
      );
    }
    return new Map((await list.source.between(first, last)).map((row) => [row.id, row]));
  }

  async function picking(index: number, gesture: Gesture | null): Promise<Picked> {
    const [row] = await list.source.between(index, index);
    if (!row) return picked;
    const cursor = { id: row.id, index };
    const { anchor } = picked;
    if (gesture === null) return { ...picked, cursor };
    if (gesture === "extend" && anchor && locate(anchor).index >= 0) {
      const from = locate(anchor).index;
      const rows = await rowsBetween(Math.min(from, index), Math.max(from, index));
      // Rows that are not kept are read by their place, and the list may have moved since its ends were.
      if (!rows.has(anchor.id) || !rows.has(row.id)) {
        throw new Error("The list has changed. Pick both ends of the range again.");
      }
      return { rows, all: false, anchor, cursor };
    }
    if (gesture !== "toggle") {
      return { rows: new Map([[row.id, row]]), all: false, open: row.id, anchor: cursor, cursor };
    }
    const rows = new Map(picked.all ? await rowsBetween(0, total - 1) : picked.rows);
    if (!rows.delete(row.id)) rows.set(row.id, row);
    return { rows, all: false, anchor: cursor, cursor };
  }

  return {
    ...picked,
    size: picked.all ? total : picked.rows.size,
    cursor: picked.cursor && locate(picked.cursor),
    isBehind: () => awaited.current !== undefined,
    pick(index, gesture) {
      const mine = picking(index, gesture);
      awaited.current = mine;
      mine.then(
        (next) => awaited.current === mine && set(next),
        (error) => {
          if (awaited.current === mine) awaited.current = undefined;
          toastError(error);
        },
      );
    },
    pickAll: () => set({ ...NONE, all: true, cursor: picked.cursor }),
    show(id) {
      const index = indexOf(list, id);
      const cursor = index === undefined ? undefined : { id, index };
      const row = index === undefined ? undefined : rowAt(list, index);
      set({ rows: new Map([[id, row ?? null]]), all: false, open: id, anchor: cursor, cursor });
    },
    clear: () => set(NONE),
    unpickLater() {
      const before = changes.current;
      return () => {
        setState((now) => ({ ...now, picked: without(now.picked, picked) }));
        return changes.current !== before || awaited.current !== undefined;
      };
    },
  };
}

function without(picked: Picked, gone: Picked): Picked {
  const rows = new Map([...picked.rows].filter(([id]) => !gone.rows.has(id)));
  const open = picked.open === gone.open ? undefined : picked.open;
  return { ...picked, rows, all: picked.all && !gone.all, open };
}

/** A resubmit sends ids in the order given, whichever way the list is sorted and they were ticked. */
export function oldestFirst(rows: Picking["rows"]): number[] {
  const timeOf = (id: number): number => rows.get(id)?.failed_at ?? 0;
  return [...rows.keys()].sort((first, second) => timeOf(first) - timeOf(second) || first - second);
}
