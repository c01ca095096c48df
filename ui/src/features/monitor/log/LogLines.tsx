import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactElement, type ReactNode, type UIEvent, useCallback, useLayoutEffect, useRef } from "react";
import { flushSync } from "react-dom";
import type { LogLine } from "../../../api/generated";
import { moment, timeOfDay } from "../../../components/format";

type Props = {
  lines: LogLine[];
  search: string;
  /** Keeps the newest line in sight. */
  following: boolean;
  /** The user has scrolled back from it. */
  onLeave: () => void;
};

export function LogLines({ lines, search, following, onLeave }: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const scrolled = useRef(0);
  const virtual = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => lines[index]?.number ?? index, [lines]),
    estimateSize: () => 22,
    overscan: 12,
  });
  const hasManyNodes = lines.some(({ node }) => node !== lines[0]?.node);
  const height = virtual.getTotalSize();

  // biome-ignore lint/correctness/useExhaustiveDependencies: lines that wrap add to the height once they are measured
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!following || !element) return;
    element.scrollTop = element.scrollHeight;
    scrolled.current = element.scrollTop;
  }, [following, lines, height]);

  // In the capturing phase, ahead of the rows that scrolling back brings in and measures.
  function onScroll({ currentTarget: element }: UIEvent<HTMLElement>): void {
    if (following && element.scrollTop < scrolled.current && fromEnd(element) > NEAR_END) flushSync(onLeave);
  }

  return (
    <div
      className="log-lines mono"
      ref={scroller}
      role="log"
      aria-label="Broker log"
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it
      tabIndex={0}
      onScrollCapture={onScroll}
    >
      <div style={{ height }}>
        {virtual.getVirtualItems().map(({ key, index, start }) => {
          const { at, level, node, text } = lines[index] as LogLine;
          return (
            <div
              key={key}
              ref={virtual.measureElement}
              className="log-line"
              data-index={index}
              data-level={level}
              style={{ top: start }}
            >
              <time title={moment(at)}>{timeOfDay(at)}</time>
              <span className="log-level">{level}</span>
              {hasManyNodes && <span className="log-node truncate">{node}</span>}
              <span className="log-text">{marked(text, search)}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}

const NEAR_END = 4;

function fromEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): number {
  return scrollHeight - scrollTop - clientHeight;
}

function marked(text: string, search: string): ReactNode {
  if (search === "") return text;
  const pattern = new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text have no other identity
  return text.split(pattern).map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
