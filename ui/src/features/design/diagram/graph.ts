import { type Edge as FlowEdge, type Node, Position } from "@xyflow/react";
import type { DesignView, Diagnostic, Edge } from "../../../api/generated";
import { elementId } from "../selection";
import { type Box, boxId, elementOf, LANES } from "./layout";

export type Card = {
  box: Box;
  /** A topic's subtopics, or a party's patterns on this side. */
  lines: string[];
  problem: Diagnostic | undefined;
  chosen: boolean;
};

export type CardNode = Node<Card, "party" | "topic">;
export type TitleNode = Node<{ title: string }, "title">;
export type Arrow = FlowEdge<Edge & { chosen: boolean }, "subscription">;

/** The design as React Flow takes it. Sizes and handles are stated, so nothing waits to be measured. */
export function draw(design: DesignView, boxes: Box[], selected: string): { nodes: Node[]; edges: Arrow[] } {
  const { topics, parties } = design.solution;
  const lines = new Map<string, string[]>(
    topics.map(({ name, subtopics }) => [boxId("topic", name), subtopics]),
  );
  for (const party of parties) {
    for (const side of ["send", "receive"] as const) {
      lines.set(
        boxId(side, party.name),
        party[side].map(({ topic }) => topic),
      );
    }
  }

  const problems = new Map<string, Diagnostic>();
  for (const diagnostic of design.diagnostics) {
    const id = elementId(diagnostic.element);
    if (problems.get(id)?.severity !== "error") problems.set(id, diagnostic);
  }

  const cards = boxes.map((box): CardNode => {
    const { id, x, y, width, height } = box;
    const element = elementId(elementOf(box));
    return {
      id,
      type: box.lane === "topic" ? "topic" : "party",
      ...frame(x, y, width, height),
      handles: [
        { type: "target", position: Position.Left, x: 0, y: height / 2 },
        { type: "source", position: Position.Right, x: width, y: height / 2 },
      ],
      data: { box, lines: lines.get(id) ?? [], problem: problems.get(element), chosen: element === selected },
    };
  });

  const top = boxes.reduce((least, { y }) => Math.min(least, y), Infinity) - 44;
  const titles = Object.values(LANES).map(
    ({ title, x, width }): TitleNode => ({
      id: title,
      type: "title",
      ...frame(x, top, width, 24),
      data: { title },
    }),
  );

  return { nodes: [...titles, ...cards], edges: design.edges.map((edge) => arrow(edge, selected)) };
}

function frame(
  x: number,
  y: number,
  width: number,
  height: number,
): Pick<Node, "position" | "width" | "height" | "measured"> {
  return { position: { x, y }, width, height, measured: { width, height } };
}

function arrow(edge: Edge, selected: string): Arrow {
  const [party, topic] = [boxId(edge.direction, edge.party), boxId("topic", edge.topic)];
  const [source, target] = edge.direction === "send" ? [party, topic] : [topic, party];
  const ends = [
    elementId({ kind: "party", name: edge.party }),
    elementId({ kind: "topic", name: edge.topic }),
  ];
  return {
    id: `${source}>${target}`,
    type: "subscription",
    source,
    target,
    ariaLabel: `${edge.party} ${edge.direction}s ${edge.patterns.join(", ")}`,
    data: { ...edge, chosen: ends.includes(selected) },
  };
}
