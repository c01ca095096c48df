import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactElement, type ReactNode, useRef } from "react";

type Props<T> = { label: string; items: T[]; rowHeight: number; children: (item: T) => ReactNode };

/** Renders only the rows in sight, which may differ in height. The arrow keys move between their first buttons. */
export function LongList<T>({ label, items, rowHeight, children }: Props<T>): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });

  return (
    <div className="long-list" ref={scroller}>
      <ul aria-label={label} style={{ height: virtual.getTotalSize() }} onKeyDown={step}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            ref={virtual.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ top: start }}
          >
            {children(items[index] as T)}
          </li>
        ))}
      </ul>
    </div>
  );
}

function step(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const row = (event.target as HTMLElement).closest("[data-index]");
  const next = event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling;
  next?.querySelector("button")?.focus();
  event.preventDefault();
}
