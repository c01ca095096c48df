import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { asApiError, call } from "../../../api/client";
import type { ApiError, RevisionSummary } from "../../../api/generated";

type Revisions = {
  revisions: RevisionSummary[];
  error: ApiError | undefined;
  more: (() => void) | undefined;
};

/** The revisions up to `newest`, a page at a time. */
export function useRevisions(solution: string, newest: number): Revisions {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["design.history", solution, newest],
    queryFn: ({ pageParam }) => call("design.history", { solution, before: pageParam }),
    initialPageParam: newest + 1,
    getNextPageParam: ({ revisions, more }) => (more ? revisions.at(-1)?.number : undefined),
    placeholderData: keepPreviousData,
    retry: false,
  });
  return {
    revisions: data?.pages.flatMap(({ revisions }) => revisions) ?? [],
    error: error ? asApiError(error) : undefined,
    more: hasNextPage ? () => void fetchNextPage() : undefined,
  };
}
