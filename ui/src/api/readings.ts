import { notifyManager, QueryClient, type QueryKey, useQuery } from "@tanstack/react-query";
import {
  asApiError,
  type Command,
  call,
  needsPassword,
  onEvent,
  type Request,
  type Response,
} from "./client";
import type { ApiError } from "./generated";
import { forbidden, type Place, useRefusal } from "./rights";

/** The last good answer, and the error if the last attempt failed. With neither, it is loading. */
export type Reading<T> = Answer<T> & {
  /** The answer is to an earlier request, shown until this one's arrives. */
  outdated: boolean;
  retry: () => void;
};

type Answer<T> = { data?: T; error?: ApiError; took?: number };

type Options<C extends Command> = {
  /** Milliseconds between polls. Events only tell of this process, so other writers are found by polling. */
  every?: number;
  /** For what is costly to answer: polls are also apart by this many times what the last answer took. */
  rest?: number;
  /** Milliseconds after which a poll that is still unanswered makes the last answer stale. It is not asked twice. */
  patience?: number;
  /** A value that the answer depends on though the request does not hold it, such as a revision. */
  version?: number;
  /** Keeps the previous answer on screen while a new request loads. */
  keep?: boolean;
  /**
   * Reads in place of a plain call, and may give back the answer that it already has. Answers are then told apart by
   * identity, as comparing long ones costs frames.
   */
  renew?: (request: Request<C>, held: Response<C> | undefined) => Promise<Response<C>>;
};

/** Keeps the answer to a command current. A null request asks nothing, and neither does one that the user may not make. */
export function useReading<C extends Command>(
  command: C,
  request: Request<C> | null,
  { every, rest = 0, patience, version, keep, renew }: Options<C> = {},
): Reading<Response<C>> {
  const refusal = useRefusal(request && command, request as Place | null);
  const queryKey = [command, request, version];
  const held = () => queryClient.getQueryData<Answer<Response<C>>>(queryKey);
  const query = useQuery<Answer<Response<C>>>({
    queryKey,
    enabled: request !== null && !refusal,
    // An error is kept as data. Left to the library, it would turn back into "loading" at each poll.
    async queryFn() {
      const began = performance.now();
      const overdue = patience && held()?.data && setTimeout(() => markOverdue(queryKey), patience);
      try {
        const asked = request as Request<C>;
        const data = await (renew?.(asked, held()?.data) ?? call(command, asked));
        const last = held();
        if (last?.data === data && !last.error) return last;
        // A first answer may have waited for a connection or a starting broker, and says little of the next.
        return rest > 0 && last?.data ? { data, took: performance.now() - began } : { data };
      } catch (error) {
        return { data: held()?.data, error: asApiError(error) };
      } finally {
        if (overdue) clearTimeout(overdue);
      }
    },
    structuralSharing: !renew,
    // Repeating a refused login can lock the account.
    refetchInterval: ({ state: { data: answer } }) =>
      every === undefined || needsPassword(answer?.error)
        ? false
        : Math.max(every, rest * (answer?.took ?? 0)),
    placeholderData: (previous) => (keep && request !== null ? previous : undefined),
  });
  const answer = refusal ? { error: forbidden(refusal) } : query.data;
  return { ...answer, outdated: query.isPlaceholderData, retry: () => void query.refetch() };
}

const OVERDUE: ApiError = {
  code: "broker_unreachable",
  message: "The broker is not answering",
  hint: null,
  diagnostics: [],
};

function markOverdue(queryKey: QueryKey): void {
  // A poll that a newer one has replaced may be the one that is late.
  if (queryClient.isFetching({ queryKey, exact: true }) === 0) return;
  queryClient.setQueryData<Answer<unknown>>(queryKey, (last) => ({ ...last, error: last?.error ?? OVERDUE }));
}

// A timer, the default, would let a frame be drawn between an edit and its answer.
notifyManager.setScheduler(queueMicrotask);

export const queryClient = new QueryClient({
  // The engine is on this machine, so the browser's idea of being offline does not matter.
  defaultOptions: { queries: { networkMode: "always", refetchOnWindowFocus: false, gcTime: 60_000 } },
});

/** Reads these commands again, wherever they are on screen. */
export async function refresh(...commands: Command[]): Promise<void> {
  await Promise.all([
    ...commands.map((command) => queryClient.invalidateQueries({ queryKey: [command] })),
    ...[...readers].filter(({ command }) => commands.includes(command)).map(({ reread }) => reread()),
  ]);
}

/** The requests of a command that are on screen. */
export function watched<C extends Command>(command: C): Request<C>[] {
  const queries = queryClient.getQueryCache().findAll({ queryKey: [command], type: "active" });
  return queries.map(({ queryKey }) => queryKey[1] as Request<C>);
}

const readers = new Set<{ command: Command; reread: () => Promise<void> }>();

/** Lets `refresh` reach a view that keeps a command's answers itself. Returns the function that ends this. */
export function onRefresh(command: Command, reread: () => Promise<void>): () => void {
  const reader = { command, reread };
  readers.add(reader);
  return () => void readers.delete(reader);
}

/** Stores an answer that another command returned, ahead of any older poll still under way. */
export function remember<C extends Command>(command: C, request: Request<C>, data: Response<C>): void {
  const queryKey = [command, request, undefined];
  void queryClient.cancelQueries({ queryKey, exact: true });
  queryClient.setQueryData(queryKey, { data });
}

export function recall<C extends Command>(command: C, request: Request<C>): Response<C> | undefined {
  return queryClient.getQueryData<Answer<Response<C>>>([command, request, undefined])?.data;
}

export function followEvents(): void {
  let failedIsDue = false;
  onEvent((event) => {
    if (event.type === "design_changed") void refresh("solution.list");
    // A collector announces every batch, many times a second.
    if (event.type === "failed_changed" && !failedIsDue) {
      failedIsDue = true;
      setTimeout(async () => {
        await refresh("failed.summary");
        failedIsDue = false;
      }, 500);
    }
  });
}
