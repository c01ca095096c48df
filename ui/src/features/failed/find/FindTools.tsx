import type { ReactElement } from "react";
import type { FailedSummary } from "../../../api/generated";
import { SearchInput } from "../../../components/Field";
import { count } from "../../../components/format";
import { Segmented } from "../../../components/Segmented";
import { onShelf, type Shelf, shelfOf } from "./filter";
import type { Filtering } from "./useFilter";

type Props = { summary: FailedSummary | undefined; filtering: Filtering };

const SHELVES: Array<[Shelf, string]> = [
  ["unresolved", "Unresolved"],
  ["resolved", "Resolved"],
  ["discarded", "Discarded"],
];

export function FindTools({ summary, filtering }: Props): ReactElement {
  return (
    <>
      <Segmented
        label="Status"
        value={shelfOf(filtering.filter)}
        options={SHELVES.map(([value, title]) => ({
          value,
          label: (
            <>
              {title} <span className="muted">{count(summary?.[value] ?? null)}</span>
            </>
          ),
        }))}
        onChange={(shelf) => filtering.change(onShelf(shelf))}
      />
      <SearchInput label="Search messages" value={filtering.typed} onChange={filtering.type} />
    </>
  );
}
