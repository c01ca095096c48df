/** Rows are held by key, so a selection survives the reordering of a live table. */
export type RowSelection<K> = { keys: ReadonlySet<K>; anchor: K | null; cursor: K | null };

export const NO_ROWS: RowSelection<never> = { keys: new Set(), anchor: null, cursor: null };

export type Gesture = "only" | "toggle" | "extend";

export function pick<K>(selection: RowSelection<K>, order: K[], key: K, gesture: Gesture): RowSelection<K> {
  const from = selection.anchor === null ? -1 : order.indexOf(selection.anchor);
  if (gesture === "extend" && from >= 0) {
    const to = order.indexOf(key);
    const keys = new Set(order.slice(Math.min(from, to), Math.max(from, to) + 1));
    return { keys, anchor: selection.anchor, cursor: key };
  }
  const keys = new Set(gesture === "toggle" ? selection.keys : []);
  if (!keys.delete(key)) keys.add(key);
  return { keys, anchor: key, cursor: key };
}
