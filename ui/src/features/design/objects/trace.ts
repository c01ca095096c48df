import { useMemo } from "react";
import type { Target } from "../../../api/client";
import type { ApiError, Journey, Publication } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useSettledValue } from "../../../components/time";
import { useEditor } from "../editor";
import { useMessages, useObjectDock } from "./desk";
import type { Estate } from "./estate";

export type Trace = { message: Publication; journey: Journey | undefined; error: ApiError | undefined };

/** Where the simulator's message goes. It has no journey while the simulator is closed. */
export function useTrace(estate: Estate | undefined, target: Target | null): Trace {
  const { solution, revision } = useEditor().design;
  const isOpen = useObjectDock(({ tab, open }) => open && tab === "simulator");
  const typed = useMessages((messages) => messages[solution.id]);
  const message = useMemo(() => typed ?? firstMessage(estate), [typed, estate]);
  // A row whose key is yet to be typed is no header.
  const settled = useSettledValue({ ...message, headers: message.headers.filter(({ key }) => key !== "") });
  const request = { solution: solution.id, ...target, message: settled, live: Boolean(estate?.broker) };
  const { data, error } = useReading("plain.trace", isOpen && estate ? request : null, {
    version: revision,
    keep: true,
    every: request.live ? 15_000 : undefined,
    rest: 30,
  });
  return { message, journey: error ? undefined : data, error };
}

function firstMessage(estate: Estate | undefined): Publication {
  const entrances = estate?.graph.nodes.filter(
    (it) => it.kind === "exchange" && !it.internal && it.column === 0,
  );
  const exchange = entrances?.find(({ standing }) => standing !== "built_in") ?? entrances?.[0];
  return { exchange: exchange?.name ?? "", routing_key: "", headers: [] };
}
