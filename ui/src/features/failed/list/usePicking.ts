// Which messages are selected and which is open, in a list whose rows are not all at hand.

import { useRef, useState } from "react";
import type { FailedRow } from "../../../api/generated";
import { count } from "../../../components/format";
import type { Gesture } from "../../../components/grid/selection";
import { toastError } from "../../../components/Toasts";
import { indexOf } from "./pages";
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
  cursor: Place | undefined;
  pick: (index: number, gesture: Gesture | null) => void;
  pickAll: () => void;
  show: (id: number) => void;
  clear: () => void;
};

const NONE: Picked = { rows: new Map(), all: false };

export function usePicking(list: List): Picking {
  const [state, setState] = useState({ source: list.source, picked: NONE });
  const picked = state.source === list.source ? state.picked : NONE;
  const total = list.total ?? 0;
  const turn = useRef(0);
  const locate = ({ id, index }: Place): Place => ({ id, index: indexOf(list, id) ?? index });

  function set(next: Picked): void {
    turn.current++;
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
      return {
        rows: await rowsBetween(Math.min(from, index), Math.max(from, index)),
        all: false,
        anchor,
        cursor,
      };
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
    pick(index, gesture) {
      const mine = ++turn.current;
      picking(index, gesture).then((next) => mine === turn.current && set(next), toastError);
    },
    pickAll: () => set({ ...NONE, all: true, cursor: picked.cursor }),
    show(id) {
      const index = indexOf(list, id);
      const cursor = index === undefined ? undefined : { id, index };
      set({ rows: new Map([[id, null]]), all: false, open: id, anchor: cursor, cursor });
    },
    clear: () => set(NONE),
  };
}
