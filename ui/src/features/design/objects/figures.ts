// Live numbers are kept in a store, so that a poll renders only the cards whose numbers have changed.

import {
  createContext,
  createElement,
  type ReactElement,
  type ReactNode,
  useContext,
  useLayoutEffect,
  useState,
} from "react";
import { createStore, useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import { useReading } from "../../../api/readings";
import { elementId } from "../selection";

/** Null is unknown. An exchange has only rates. */
export type Figures = {
  in: number | null;
  out: number | null;
  depth?: number | null;
  consumers?: number | null;
};

type Live = { figures: Map<string, Figures>; staleSince: number | null };

const nothing = (): Live => ({ figures: new Map(), staleSince: null });
const LiveContext = createContext(createStore(nothing));

export function FiguresOf({
  target,
  children,
}: {
  target: Target | null;
  children: ReactNode;
}): ReactElement {
  const [store] = useState(() => createStore(nothing));
  const { data: queues, error } = useQueues(target);
  const exchanges = useReading("exchanges.list", target, { every: 5000, rest: 10 }).data;
  const staleSince = error && queues ? queues.observed_at : null;

  useLayoutEffect(() => {
    const figures = new Map<string, Figures>();
    for (const { name, rate_in, rate_out } of exchanges?.exchanges ?? []) {
      figures.set(elementId({ kind: "exchange", name }), { in: rate_in, out: rate_out });
    }
    for (const { name, total: depth, consumers, incoming_rate, delivery_rate } of queues?.queues ?? []) {
      figures.set(elementId({ kind: "queue", name }), {
        in: incoming_rate,
        out: delivery_rate,
        depth,
        consumers,
      });
    }
    store.setState({ figures, staleSince });
  }, [store, queues, exchanges, staleSince]);

  return createElement(LiveContext, { value: store }, children);
}

export function useLive<T>(select: (live: Live) => T): T {
  return useStore(useContext(LiveContext), useShallow(select));
}

/** Undefined when the broker has no such object, or has not answered. */
export function useFigures(id: string): Figures | undefined {
  return useLive(({ figures }) => figures.get(id));
}
