import { type ReactElement, type ReactNode, useState } from "react";
import { Input } from "./Field";
import { count } from "./format";
import { ShowMore } from "./ShowMore";

type Props<T> = {
  /** What the items are, in the plural. */
  label: string;
  className?: string;
  items: T[];
  text: (item: T) => string;
  /** Items that are shown wherever they stand in the list. */
  pinned?: (item: T, index: number) => boolean;
  children: (item: T, index: number) => ReactNode;
};

const FIRST = 12;
const MORE = 50;

/** A list within a form. A long one shows its start and a filter, so that what follows it stays in reach. */
export function Few<T>({ label, className, items, text, pinned, children }: Props<T>): ReactElement {
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(FIRST);
  const isLong = items.length > 2 * FIRST;
  const sought = isLong ? filter.trim().toLowerCase() : "";
  const matching = [...items.entries()].filter(([, item]) => text(item).toLowerCase().includes(sought));
  const shown = matching.filter(([index, item], place) => !isLong || place < limit || pinned?.(item, index));
  const hidden = matching.length - shown.length;

  return (
    <div className="few">
      {isLong && (
        <Input
          needs={null}
          aria-label={`Filter ${label}`}
          placeholder={`Filter ${count(items.length)} ${label}`}
          value={filter}
          onChange={setFilter}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <ul className={className}>{shown.map(([index, item]) => children(item, index))}</ul>
      {isLong && matching.length === 0 && <p className="muted">None match.</p>}
      {hidden > 0 && <ShowMore hidden={hidden} step={MORE} onMore={() => setLimit(limit + MORE)} />}
    </div>
  );
}
