import { create } from "zustand";
import type { Element, Solution } from "../../api/generated";

/** The element in the inspector, and the property to draw attention to. */
export type Selected = { element: Element; key: string | null };

const useSelections = create<Record<string, Selected>>(() => ({}));

export function select(solution: string, element: Element, key: string | null = null): void {
  useSelections.setState({ [solution]: { element, key } });
}

/** The solution itself, when the chosen element has been removed or undone. */
export function useSelected(solution: Solution): Selected {
  const selected = useSelections((selections) => selections[solution.id]);
  return selected && exists(solution, selected.element) ? selected : OVERVIEW;
}

/** Keeps an element selected under its new name, unless the user has moved on. */
export function followRename(solution: string, element: Element, name: string): void {
  const selected = useSelections.getState()[solution];
  if (element.kind !== "solution" && selected && elementId(selected.element) === elementId(element)) {
    select(solution, { kind: element.kind, name });
  }
}

export function elementId(element: Element): string {
  return element.kind === "solution" ? "solution" : `${element.kind}:${element.name}`;
}

const OVERVIEW: Selected = { element: { kind: "solution" }, key: null };

function exists({ topics, parties, groups, conditions, tests }: Solution, element: Element): boolean {
  if (element.kind === "solution") return true;
  const lists = { topic: topics, party: parties, group: groups, condition: conditions, test: tests };
  return lists[element.kind].some(({ name }) => name === element.name);
}
