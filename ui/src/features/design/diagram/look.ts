// What selecting, searching and the simulator do to the picture.

import { useMemo } from "react";
import type { PartyRoute, Solution } from "../../../api/generated";
import { useSettled } from "../../../components/time";
import { matcher, useDesk } from "../desk";
import { elementId, type Selected } from "../selection";
import { type Highlight, useRouting } from "../simulator/highlight";
import { boxId } from "./layout";
import { type Arrow, linkId } from "./picture";

export type Look = {
  chosen: Set<string>;
  link: string | null;
  /** The cards that are not dimmed. Null when none is. */
  lit: Set<string> | null;
  marks: Map<string, Mark>;
};

export type Mark = { tone: "accent" | "good" | "warning" | "bad"; label: string; reason: string };

export function useLook(solution: Solution, selected: Selected): Look {
  const query = useSettledQuery();
  const highlight = useRouting(solution.id);
  const marks = useMemo(() => (highlight ? marksOf(highlight) : new Map<string, Mark>()), [highlight]);
  return useMemo(() => {
    return {
      chosen: new Set(selected.all.map(elementId)),
      link: selected.link && linkId(selected.link),
      lit: query ? found(solution, query) : highlight && new Set(marks.keys()),
      marks,
    };
  }, [solution, selected, query, highlight, marks]);
}

/** Painting thousands of cards again for each key would hold up the typing. */
export function useSettledQuery(): string {
  const typed = useDesk((desk) => desk.query.trim());
  const settled = useSettled(typed);
  return typed && settled;
}

export function isDim({ lit }: Pick<Look, "lit">, { id }: { id: string }): boolean {
  return lit !== null && !lit.has(id);
}

export type ArrowState = "chosen" | "near" | "dim" | "plain" | Mark["tone"];

export function arrowState(look: Look, { id, from, to }: Arrow): ArrowState {
  if (look.link === id) return "chosen";
  if (isDim(look, from) || isDim(look, to)) return "dim";
  const [start, end] = [look.marks.get(from.id), look.marks.get(to.id)];
  if (start && end) return (from.lane === "topic" ? end : start).tone;
  return look.chosen.has(from.element) || look.chosen.has(to.element) ? "near" : "plain";
}

export function isDrawn(look: Look, arrow: Arrow): boolean {
  if (!arrow.distant) return true;
  const state = arrowState(look, arrow);
  return state === "near" ? look.chosen.size <= 10 : state !== "plain" && state !== "dim";
}

function found({ topics, parties }: Solution, query: string): Set<string> {
  const matches = matcher(query);
  return new Set([
    ...topics
      .filter(({ name, subtopics }) => matches(name) || subtopics.some((path) => matches(`${name}.${path}`)))
      .map(({ name }) => boxId("topic", name)),
    ...parties
      .filter(({ name }) => matches(name))
      .flatMap(({ name }) => [boxId("send", name), boxId("receive", name)]),
  ]);
}

function marksOf({ topic, routing }: Highlight): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const { sender, parties, summary } = routing;
  marks.set(boxId("topic", topic.split(".")[0] ?? topic), {
    tone: "accent",
    label: "Sample",
    reason: summary,
  });
  if (sender) {
    const look = sender.outcome === "passes" ? SENDS : REFUSED;
    marks.set(boxId("send", sender.party), { ...look, reason: sender.reason });
  }
  for (const { party, outcome, reason } of parties) {
    const look = OUTCOMES[outcome];
    if (look) marks.set(boxId("receive", party), { ...look, reason });
  }
  return marks;
}

const SENDS = { tone: "accent", label: "Sends it" } as const;
const REFUSED = { tone: "bad", label: "Refused" } as const;
const OUTCOMES: Partial<Record<PartyRoute["outcome"], Omit<Mark, "reason">>> = {
  passes: { tone: "good", label: "Gets it" },
  filtered: { tone: "warning", label: "Filtered out" },
  fails: { tone: "bad", label: "Fails" },
};
