// The live facts are kept in a store, so that a poll renders only the cards and arrows whose facts have changed.

import { replaceEqualDeep } from "@tanstack/react-query";
import { createContext, useContext, useLayoutEffect, useRef, useState } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import { useFailures, useHealth, usePending, useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Health } from "../../../api/generated";
import { type Live, liveFrom, NOTHING_LIVE } from "./facts";

export const LiveContext = createContext<{ store: StoreApi<Live>; target: Target | null }>({
  store: createStore(() => NOTHING_LIVE),
  target: null,
});

export function useLive<T>(select: (live: Live) => T): T {
  return useStore(useContext(LiveContext).store, select);
}

export function useLiveStore(target: Target | null, revision: number): StoreApi<Live> {
  const [store] = useState(() => createStore(() => NOTHING_LIVE));
  const { data: list, error: listError } = useQueues(target);
  const { data: health, error } = useHealth(target);
  const { changes, drift } = usePending(target, revision);
  const failures = useFailures(target).byParty;
  const isOffline = Boolean(health?.offline ?? error ?? listError);
  const lastOnline = useRef<Health>(undefined);

  useLayoutEffect(() => {
    if (!health?.offline) lastOnline.current = health;
    const since = list?.observed_at ?? lastOnline.current?.observed_at;
    const next = liveFrom({
      health: lastOnline.current,
      queues: list?.queues ?? [],
      staleSince: isOffline ? (since ?? null) : null,
      ...{ failures, changes, drift },
    });
    store.setState((live) => replaceEqualDeep(live, next), true);
  }, [store, health, list, isOffline, failures, changes, drift]);

  return store;
}
