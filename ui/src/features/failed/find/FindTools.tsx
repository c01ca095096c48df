import { EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import type { FailedSummary } from "../../../api/generated";
import { useMay } from "../../../api/rights";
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
  const mayRead = useMay("bodies");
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
      {mayRead ? (
        <SearchInput label="Search messages" value={filtering.typed} onChange={filtering.type} />
      ) : (
        <span className="row muted">
          <EyeOff />
          <span className="truncate">Bodies and search need the role reader</span>
        </span>
      )}
    </>
  );
}
