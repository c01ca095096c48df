import { useMemo } from "react";
import { create } from "zustand";
import type { Edge, Element, Solution } from "../../api/generated";
import { type Elsewhere, isElsewhere } from "./elsewhere";
import { showMode } from "./modes";

/** What can be selected in the Design view. */
export type Named = Exclude<Element, { kind: "solution" } | Elsewhere>;
/** An object of RabbitMQ, under its own name. */
export type PlainElement = Extract<Element, { kind: "exchange" | "queue" | "binding" | "policy" }>;
export type Link = Pick<Edge, "party" | "direction" | "topic">;

export type Selected = {
  /** The one in the inspector: the last that was chosen. */
  element: Element;
  /** The property to draw attention to. */
  key: string | null;
  all: Named[];
  /** A chosen arrow. Its party is in the inspector, but is not itself selected. */
  link: Link | null;
};

export const useSelections = create<Record<string, Selected>>(() => ({}));

/** Also turns to the mode that shows the element. The solution and its groups are shown in every one. */
export function select(solution: string, element: Element, key: string | null = null): void {
  const all = element.kind === "solution" || isElsewhere(element) ? [] : [element];
  useSelections.setState({ [solution]: { element, key, all, link: null } });
  if (isPlain(element)) showMode(solution, "objects");
  else if (element.kind === "link") showMode(solution, "links");
  else if (all.length > 0 && element.kind !== "group") showMode(solution, "topics");
}

export function isPlain(element: Element): element is PlainElement {
  return ["exchange", "queue", "binding", "policy"].includes(element.kind);
}

export function selectMany(solution: string, elements: Named[]): void {
  const all = [...new Map(elements.map((element) => [elementId(element), element])).values()];
  useSelections.setState({ [solution]: { ...OVERVIEW, element: all.at(-1) ?? OVERVIEW.element, all } });
}

export function selectLink(solution: string, link: Link): void {
  useSelections.setState({ [solution]: { ...OVERVIEW, element: { kind: "party", name: link.party }, link } });
}

export function toggled(all: Named[], element: Named): Named[] {
  const others = all.filter((other) => elementId(other) !== elementId(element));
  return others.length < all.length ? others : [...all, element];
}

/**
 * Leaves out what has been removed or undone. With nothing left, it is the solution itself.
 * A broker's objects need not be in the solution, so their canvas looks them up itself.
 */
export function useSelected(solution: Solution): Selected {
  const selected = useSelections((selections) => selections[solution.id]) ?? OVERVIEW;
  return useMemo(() => {
    const present = new Set(elementsOf(solution).map(elementId));
    const stays = (element: Element): boolean => isPlain(element) || present.has(elementId(element));
    const all = selected.all.filter(stays);
    if (stays(selected.element)) return { ...selected, all };
    return { ...OVERVIEW, element: all.at(-1) ?? OVERVIEW.element, all };
  }, [solution, selected]);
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

export function elementsOf({ topics, parties, conditions, tests, groups, links }: Solution): Named[] {
  return [
    ...named("topic", topics),
    ...named("party", parties),
    ...named("condition", conditions),
    ...named("test", tests),
    ...named("group", groups),
    ...named("link", links),
  ];
}

/** The plain objects that have a name of their own. */
export function objectsOf({ plain: { exchanges, queues, policies } }: Solution): Named[] {
  return [...named("exchange", exchanges), ...named("queue", queues), ...named("policy", policies)];
}

function named(kind: Named["kind"], list: Array<{ name: string }>): Named[] {
  return list.map(({ name }) => ({ kind, name }));
}

const OVERVIEW: Selected = { element: { kind: "solution" }, key: null, all: [], link: null };
