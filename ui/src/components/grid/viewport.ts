import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { rescale, TALLEST } from "./scale";

export const ROW_HEIGHT = 32;
const OVERSCAN = 10;
const REST_MS = 200;
const LANDING_MS = 100;

export type Viewport = {
  /** The first row in sight. */
  top: number;
  /** The rows to render, and the pixels to leave before and after them. */
  start: number;
  end: number;
  before: number;
  after: number;
  reveal: (index: number) => void;
  scrollRows: (rows: number) => void;
};

/**
 * Which of any number of rows are in sight, under a heading of the same height. In a scaled list the scroll bar leaps
 * in proportion, while the wheel moves pixel by pixel; the bar is put right when the wheel rests.
 */
export function useViewport(scroller: RefObject<HTMLElement | null>, total: number): Viewport {
  const [seen, setSeen] = useState({ top: 0, shift: 0, rows: 0 });
  // Rows beyond the edges are ready for the next turn of the wheel. A dragged bar leaps past them unseen.
  const [isLeaping, setLeaping] = useState(false);
  // `shift` is how much further down the list is than its scroll bar.
  const place = useRef({ scrolled: 0, shift: 0 });
  const height = Math.min(total * ROW_HEIGHT, TALLEST);
  const excess = total * ROW_HEIGHT - height;
  const reach = (element: HTMLElement): number => Math.max(0, height + ROW_HEIGHT - element.clientHeight);
  const offset = (): number => (scroller.current?.scrollTop ?? 0) + place.current.shift;

  function show(element: HTMLElement, shift: number): void {
    place.current = { scrolled: element.scrollTop, shift };
    const top = Math.max(0, Math.floor(offset() / ROW_HEIGHT));
    const rows = Math.ceil(element.clientHeight / ROW_HEIGHT);
    setSeen((old) =>
      old.top === top && old.shift === shift && old.rows === rows ? old : { top, shift, rows },
    );
  }

  function moveTo(wanted: number): void {
    const element = scroller.current;
    if (!element) return;
    const within = Math.max(0, Math.min(wanted, reach(element) + excess));
    element.scrollTop = rescale(within, reach(element) + excess, reach(element));
    show(element, excess > 0 ? within - element.scrollTop : 0);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: all that the functions read follows from the total
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let resting: number | undefined;

    const onScroll = (): void => {
      const { scrollTop, clientHeight } = element;
      const moved = Math.abs(scrollTop - place.current.scrolled);
      const isLeap = moved > 2 * clientHeight;
      const isAtEnd = scrollTop <= 0 || scrollTop >= reach(element);
      const inProportion = rescale(scrollTop, reach(element), reach(element) + excess) - scrollTop;
      flushSync(() => {
        setLeaping(
          (was) => moved > (was ? OVERSCAN * ROW_HEIGHT : Math.max(clientHeight, OVERSCAN * ROW_HEIGHT)),
        );
        show(element, isLeap || isAtEnd ? inProportion : place.current.shift);
      });
      clearTimeout(resting);
      if (Math.abs(place.current.shift - inProportion) > ROW_HEIGHT) {
        resting = setTimeout(() => flushSync(() => moveTo(offset())), REST_MS);
      }
    };

    if (excess > 0 || place.current.shift !== 0) moveTo(offset());
    else show(element, 0);
    const resizing = new ResizeObserver(() => show(element, place.current.shift));
    resizing.observe(element);
    element.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      clearTimeout(resting);
      resizing.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [total]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each leap puts the landing off
  useEffect(() => {
    if (!isLeaping) return;
    const landing = setTimeout(() => setLeaping(false), LANDING_MS);
    return () => clearTimeout(landing);
  }, [isLeaping, seen.top]);

  const spare = isLeaping ? 0 : OVERSCAN;
  const end = Math.min(total, seen.top + seen.rows + spare);
  const start = Math.max(0, Math.min(seen.top, end - seen.rows) - spare);
  const before = Math.max(0, start * ROW_HEIGHT - seen.shift);
  return {
    top: seen.top,
    start,
    end,
    before,
    after: Math.max(0, height - before - (end - start) * ROW_HEIGHT),
    reveal(index) {
      const lowest = (index + 2) * ROW_HEIGHT - (scroller.current?.clientHeight ?? 0);
      const wanted = Math.min(index * ROW_HEIGHT, Math.max(offset(), lowest));
      if (wanted !== offset()) moveTo(wanted);
    },
    scrollRows: (rows) => moveTo(offset() + rows * ROW_HEIGHT),
  };
}
