import { useEffect, useState } from "react";
import type { FailedFilter } from "../../../api/generated";
import { plain } from "./filter";

export type Filtering = {
  filter: FailedFilter;
  /** The search box, which the filter follows once typing has paused. */
  typed: string;
  type: (text: string) => void;
  /** A key that is undefined is taken out. */
  change: (change: FailedFilter) => void;
  replace: (filter: FailedFilter) => void;
};

const PAUSE_MS = 200;

export function useFilter(initial: FailedFilter): Filtering {
  const [filter, setFilter] = useState(() => plain(initial));
  const [typed, type] = useState(initial.search ?? "");
  useEffect(() => {
    const timer = setTimeout(() => setFilter((old) => plain({ ...old, search: typed })), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return {
    filter,
    typed,
    type,
    change: (change) => setFilter((old) => plain({ ...old, ...change })),
    replace(next) {
      setFilter(plain(next));
      type(next.search ?? "");
    },
  };
}
