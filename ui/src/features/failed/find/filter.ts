// A filter as the view shows it: a tab, the search box, and a chip for each further condition.

import type { FailedFilter } from "../../../api/generated";
import { instant, period } from "../../../components/chart/axis";
import { EVERY_FACET, FACETS, valueText } from "./facets";

export type Shelf = "unresolved" | "resolved" | "discarded";

/** `keys` are what removing it takes out of the filter. */
export type Chip = { label: string; text: string; keys: Array<keyof FailedFilter> };

export function shelfOf({ status }: FailedFilter): Shelf {
  return status === "resolved" || status === "discarded" ? status : "unresolved";
}

/** With no condition but the tab. */
export function onShelf(shelf: Shelf): FailedFilter {
  return { status: shelf === "unresolved" ? undefined : shelf };
}

/** Gives equal filters the same keys, so that they make the same request. */
export function plain({ resolved, ...filter }: FailedFilter): FailedFilter {
  const search = filter.search?.trim() || undefined;
  const status = filter.status ?? (resolved ? "resolved" : undefined);
  const entries = Object.entries({ ...filter, search, status, anywhere: search && filter.anywhere });
  return Object.fromEntries(
    entries
      .filter(([, value]) => value !== undefined && value !== false)
      .toSorted(([a], [b]) => (a < b ? -1 : 1)),
  );
}

export function without(filter: FailedFilter, ...keys: Array<keyof FailedFilter>): FailedFilter {
  return plain({ ...filter, ...Object.fromEntries(keys.map((key) => [key, undefined])) });
}

export function isNarrowed(filter: FailedFilter): boolean {
  return filter.search !== undefined || chipsOf(filter).length > 0;
}

const STATUSES: Record<string, string> = {
  unknown: "Outcome unknown",
  unresolved: "Unresolved",
  sending: "Sending",
};

export function chipsOf(filter: FailedFilter): Chip[] {
  const { since, until, status, json_path } = filter;
  const chips: Chip[] = [];
  const add = (label: string, text: string | undefined | false, ...keys: Chip["keys"]): void => {
    if (text) chips.push({ label, text, keys });
  };
  add("Status", status && STATUSES[status], "status");
  add("Only", filter.duplicates && "Possible duplicates", "duplicates");
  for (const facet of EVERY_FACET) {
    const value = filter[facet];
    add(FACETS[facet].label, value !== undefined && valueText(facet, value), facet);
  }
  add("Failed", dates(since, until), "since", "until");
  add("JSONPath", json_path, "json_path");
  add("Search", filter.anywhere && "Inside words", "anywhere");
  return chips;
}

export function inWords(filter: FailedFilter): string[] {
  const search = filter.search === undefined ? [] : [`Text: ${filter.search}`];
  return [...search, ...chipsOf(filter).map(({ label, text }) => `${label}: ${text}`)];
}

function dates(since: number | undefined, until: number | undefined): string | undefined {
  if (since === undefined) return until === undefined ? undefined : `before ${instant(until)}`;
  return until === undefined ? `since ${instant(since)}` : period(since, until);
}
