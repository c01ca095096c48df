import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { call, type Target } from "../../../api/client";
import type { FailedFilter } from "../../../api/generated";
import { onRefresh } from "../../../api/readings";
import { type Listing, Pages } from "./pages";

export type List = Listing & {
  /** Changes with the filter and the order. */
  key: string;
  source: Pages;
  /** It is the list of an earlier filter, shown until this one's arrives. */
  outdated: boolean;
};

export function useList(target: Target, filter: FailedFilter, newestFirst: boolean): List {
  const key = JSON.stringify({ ...target, ...filter, oldest_first: !newestFirst });
  const wanted = useMemo(() => {
    const request = JSON.parse(key);
    const source = new Pages(
      ({ until = request.until, ...part }) => call("failed.list", { ...request, ...part, until }),
      !request.oldest_first,
    );
    return { key, source };
  }, [key]);
  useEffect(() => {
    void wanted.source.reread();
    return onRefresh("failed.list", wanted.source.reread);
  }, [wanted]);

  const { total, error } = useListing(wanted.source);
  const [shown, setShown] = useState(wanted);
  if (shown !== wanted && (total !== undefined || error)) setShown(wanted);
  return { ...useListing(shown.source), ...shown, outdated: shown !== wanted };
}

function useListing(pages: Pages): Listing {
  return useSyncExternalStore(pages.subscribe, () => pages.listing);
}
