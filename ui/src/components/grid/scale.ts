// Browsers cut an element off at 16 to 33 million pixels, so a taller list scrolls in a shorter one.

export const TALLEST = 8_000_000;
/** Near either end a pixel of scrolling is a pixel of the list, so that the wheel arrives there exactly. */
const MARGIN = 100_000;

/** The same place in another range of scrolling. `from` and `to` are how far each range goes. */
export function rescale(place: number, from: number, to: number): number {
  if (from === to || place <= MARGIN) return place;
  if (place >= from - MARGIN) return to - (from - place);
  return Math.round(MARGIN + ((place - MARGIN) * (to - 2 * MARGIN)) / (from - 2 * MARGIN));
}
