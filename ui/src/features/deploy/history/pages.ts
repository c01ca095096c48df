import { useInfiniteQuery } from "@tanstack/react-query";
import { asApiError, call } from "../../../api/client";
import type { ApiError, DeploymentSummary } from "../../../api/generated";

type Pages = {
  deployments: DeploymentSummary[] | undefined;
  error: ApiError | undefined;
  more: (() => void) | undefined;
  retry: () => void;
};

/** The deployments to one group or to all, newest first, a page at a time. */
export function useDeployments(solution: string, group: string | undefined): Pages {
  const { data, error, hasNextPage, fetchNextPage, refetch } = useInfiniteQuery({
    queryKey: ["deploy.history", solution, group],
    queryFn: ({ pageParam }) => call("deploy.history", { solution, group, before: pageParam }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ deployments, more }) => (more ? deployments.at(-1)?.id : undefined),
    refetchInterval: 3000,
    retry: false,
  });
  return {
    deployments: data?.pages.flatMap(({ deployments }) => deployments),
    error: error ? asApiError(error) : undefined,
    more: hasNextPage ? () => void fetchNextPage() : undefined,
    retry: () => void refetch(),
  };
}
