// What selecting, searching, a policy and the simulator do to the picture.

import { useMemo } from "react";
import type { Journey, ObjectGraph } from "../../../../api/generated";
import { matcher } from "../../desk";
import { type ArrowState, isDim, type Mark, useSettledQuery } from "../../diagram/look";
import { elementId, type Named } from "../../selection";
import { type Estate, named } from "../estate";
import type { Trace } from "../trace";
import { type Arrow, arrowId } from "./picture";

export type Look = {
  chosen: Set<string>;
  /** The cards that are not dimmed, and what they have in common. Null when none is. */
  lit: Set<string> | null;
  cause: "search" | "policy" | "journey" | null;
  marks: Map<string, Mark>;
  /** The arrows that the simulator's message takes. */
  hops: Set<string>;
};

export function useLook({ graph }: Estate, selected: Named[], { message, journey }: Trace): Look {
  const query = useSettledQuery();
  const { exchange } = message;
  const route = useMemo(() => routeOf(exchange, journey), [exchange, journey]);
  return useMemo(() => {
    const policies = new Set(selected.filter(({ kind }) => kind === "policy").map(({ name }) => name));
    const matches = matcher(query);
    const look = { chosen: new Set(selected.map(elementId)), marks: route.marks, hops: route.hops };
    if (query) {
      return {
        ...look,
        cause: "search",
        lit: new Set(graph.nodes.filter(({ name }) => matches(name)).map(elementId)),
      };
    }
    if (policies.size > 0) {
      const covered = graph.nodes.filter(({ policy }) => policy !== null && policies.has(policy));
      return { ...look, cause: "policy", lit: new Set(covered.map(elementId)) };
    }
    return { ...look, cause: route.lit && "journey", lit: route.lit };
  }, [graph, selected, query, route]);
}

function routeOf(exchange: string, journey: Journey | undefined): Pick<Look, "lit" | "marks" | "hops"> {
  const marks = new Map<string, Mark>();
  if (!journey) return { lit: null, marks, hops: new Set() };
  const { summary: reason, hops, queues, possible } = journey;
  const reasons = new Map(hops.map((hop) => [elementId(hop.to), hop.reason]));
  const start: Mark =
    queues.length + possible.length > 0
      ? { tone: "accent", label: "Sent here", reason }
      : { tone: "bad", label: "No queue gets it", reason };
  marks.set(elementId({ kind: "exchange", name: exchange }), start);
  for (const [names, tone, label] of [
    [queues, "good", "Gets it"],
    [possible, "warning", "May get it"],
  ] as const) {
    for (const id of names.map((name) => elementId({ kind: "queue", name }))) {
      marks.set(id, { tone, label, reason: reasons.get(id) ?? reason });
    }
  }
  return {
    lit: new Set([...marks.keys(), ...reasons.keys()]),
    marks,
    hops: new Set(hops.map(({ kind, from, to }) => arrowId(kind, elementId(from), elementId(to)))),
  };
}

export function arrowState(look: Look, { id, link, from, to }: Arrow): ArrowState {
  const { chosen, hops, cause } = look;
  const isChosen = ({ title }: { title: string }): boolean =>
    chosen.has(elementId({ kind: "binding", name: title }));
  if (chosen.size > 0 && link.bindings.some(isChosen)) return "chosen";
  if (hops.has(id)) return look.marks.get(to.id)?.tone === "warning" ? "warning" : "good";
  if (cause === "journey" || isDim(look, from) || isDim(look, to)) return "dim";
  if (chosen.has(from.id) || chosen.has(to.id)) return "near";
  return to.node.standing === "missing" ? "bad" : "plain";
}

export function isDrawn(look: Look, arrow: Arrow): boolean {
  if (!arrow.distant) return true;
  const state = arrowState(look, arrow);
  return state === "near" ? look.chosen.size <= 10 : state === "chosen" || look.hops.has(arrow.id);
}

/** The exchange, queue or policy of exactly that name, or else the first that a search finds. */
export function bestMatch({ nodes, policies }: ObjectGraph, query: string): Named | undefined {
  const wanted = query.trim();
  if (wanted === "") return undefined;
  const matches = matcher(query);
  const all = [
    ...nodes.map(named),
    ...policies.map(({ policy }): Named => ({ kind: "policy", name: policy.name })),
  ];
  return all.find(({ name }) => name === wanted) ?? all.find(({ name }) => matches(name));
}
