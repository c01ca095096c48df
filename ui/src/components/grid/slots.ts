/** The React key of each rendered row, by the row's own key, in the order of the rows. */
export type Slots<K> = { of: ReadonlyMap<K, number>; next: number };

export const NO_SLOTS: Slots<never> = { of: new Map<never, number>(), next: 0 };

/**
 * While most rows stay, each keeps its element. After a leap or a sort the elements stay where they are and take other
 * rows, as changing their text costs a fraction of making or moving them.
 */
export function assignSlots<K>(last: Slots<K>, keys: K[]): Slots<K> {
  const mostStay = 2 * keys.filter((key) => last.of.has(key)).length > Math.min(keys.length, last.of.size);
  const inPlace = [...last.of.values()];
  let { next } = last;
  const of = new Map(keys.map((key, at) => [key, (mostStay ? last.of.get(key) : inPlace[at]) ?? next++]));
  return { of, next };
}
