import { useState } from "react";
import type { Sort } from "../../components/grid/columns";
import { NO_ROWS, type RowSelection } from "../../components/grid/selection";

export type Listing = {
  filter: string;
  setFilter: (filter: string) => void;
  /** The key of a lens, or empty for all. */
  lens: string;
  setLens: (lens: string) => void;
  /** For the grid. */
  place: {
    sort: Sort;
    onSort: (sort: Sort) => void;
    selection: RowSelection<string>;
    onSelect: (selection: RowSelection<string>) => void;
    resume: boolean;
  };
};

/** How a list is narrowed, sorted and selected. It is kept above the list, so as to outlast a visit to a row's page. */
export function useListing(column: string, isCovered: boolean): Listing {
  const [filter, setFilter] = useState("");
  const [lens, setLens] = useState("");
  const [sort, onSort] = useState<Sort>({ column, descending: false });
  const [selection, onSelect] = useState<RowSelection<string>>(NO_ROWS);
  // A grid also appears when a filter finds rows again, and must not take the focus from that.
  const [resume, setResume] = useState(false);
  if (isCovered && !resume) setResume(true);
  return {
    filter,
    setFilter(text) {
      setResume(false);
      setFilter(text);
    },
    lens,
    setLens(key) {
      setResume(false);
      setLens(key);
    },
    place: { sort, onSort, selection, onSelect, resume },
  };
}
