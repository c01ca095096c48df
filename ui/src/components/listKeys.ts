/** How many rows a key moves the cursor of a list that is so high. Undefined for a key that does not move it. */
export function rowsMovedBy(key: string, listHeight: number, rowHeight: number): number | undefined {
  const page = Math.floor(listHeight / rowHeight) - 1;
  return { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[key];
}
