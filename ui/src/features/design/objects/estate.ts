import { useMemo } from "react";
import type { Target } from "../../../api/client";
import type { Hazard, ObjectGraph, ObjectNode, PlainBinding, Solution } from "../../../api/generated";
import { type Reading, useReading } from "../../../api/readings";
import { useEditor } from "../editor";
import { elementId, type Named } from "../selection";

/** A graph, with its parts by their element's id. */
export type Estate = {
  graph: ObjectGraph;
  /** Where it was read. Null for the solution's own. */
  broker: { vhost: string; version: string } | null;
  nodes: Map<string, ObjectNode>;
  bindings: Map<string, PlainBinding>;
  /** Under every element that has a part in it. */
  hazards: Map<string, Hazard[]>;
};

/** The group's vhost when `live`, and else what the solution becomes. */
export function useEstate(live: boolean, target: Target | null): Reading<Estate> {
  const { solution, revision: version } = useEditor().design;
  const drawn = useReading("plain.draw", live ? null : (target ?? { solution: solution.id }), {
    version,
    keep: true,
  });
  // It takes every listing of the broker.
  const pace = { every: 5000, rest: 20, patience: 60_000 };
  const explored = useReading("estate.explore", live ? target : null, { ...pace, version, keep: true });
  const data = useMemo(() => {
    const found = explored.data;
    if (found) return indexed(found, { vhost: found.vhost, version: found.broker_version });
    return drawn.data && indexed(drawn.data, null);
  }, [drawn.data, explored.data]);
  return { ...(live ? explored : drawn), data };
}

function indexed(graph: ObjectGraph, broker: Estate["broker"]): Estate {
  const nodes = new Map(graph.nodes.map((node) => [elementId(node), node]));
  const estate: Estate = { graph, broker, nodes, bindings: new Map(), hazards: new Map() };
  for (const link of graph.links) {
    for (const { title, binding } of link.bindings) {
      estate.bindings.set(elementId({ kind: "binding", name: title }), binding);
    }
  }
  for (const hazard of graph.hazards) {
    for (const id of new Set([hazard.element, ...hazard.related].map(elementId))) {
      const known = estate.hazards.get(id);
      if (known) known.push(hazard);
      else estate.hazards.set(id, [hazard]);
    }
  }
  return estate;
}

export function named({ kind, name }: ObjectNode): Named {
  return { kind, name };
}

export function isDrawnIn({ graph, nodes, bindings }: Estate, element: Named): boolean {
  if (element.kind === "policy") return graph.policies.some(({ policy }) => policy.name === element.name);
  return nodes.has(elementId(element)) || bindings.has(elementId(element));
}

/** Whether the solution lists it, and so may change it. */
export function isListed(estate: Estate, { plain }: Solution, element: Named): boolean {
  const isIt = ({ name }: { name: string }): boolean => name === element.name;
  switch (element.kind) {
    case "exchange":
    case "queue": {
      const node = estate.nodes.get(elementId(element));
      // One that is to be deleted has no card, or only a ghost.
      return (
        node?.standing === "listed" || (element.kind === "queue" ? plain.queues : plain.exchanges).some(isIt)
      );
    }
    case "policy":
      return plain.policies.some(isIt);
    case "binding": {
      const drawn = estate.bindings.get(elementId(element));
      if (!drawn) return estate.graph.marked_bindings.some(({ title }) => title === element.name);
      return plain.bindings.some((it) => isSameBinding(it, drawn));
    }
    default:
      return false;
  }
}

function isSameBinding(a: PlainBinding, b: PlainBinding): boolean {
  return (
    a.destination === b.destination &&
    a.source === b.source &&
    a.destination_type === b.destination_type &&
    a.routing_key === b.routing_key &&
    JSON.stringify(a.arguments) === JSON.stringify(b.arguments)
  );
}
